// Checks that a name is well-formed, and words the error for a plugin that cannot be loaded.
#include "model/plugin_file.hpp"

#include <algorithm>
#include <array>

namespace benchdock::host {

bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-';
  });
}

bool is_shared_object_name(Path const& path) {
  auto const name = path.filename().string();
  return name.ends_with(".so") || name.find(".so.") != std::string::npos;
}

bool is_source_name(Path const& path) {
  return std::ranges::count(std::array{".c", ".cc", ".cpp", ".cxx", ".cu"},
                            path.extension().string()) > 0;
}

std::string load_failure(Path const& path, std::string const& cause) {
  return "cannot load the plugin " + path.string() + ": " + cause;
}

}  // namespace benchdock::host
