// A file that cannot be read is taken to be none of these, as whoever uses it reports the cause.
#include "builds/binaries.hpp"

#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/loaders.hpp"

namespace benchdock::host {

bool is_compiled(Path const& file) {
  std::error_code error;
  auto const start = is_regular_file(file, error) ? read_start(file, 8) : "";
  return start.starts_with(ELFMAG) || start.starts_with("BC\xC0\xDE") || start == "!<arch>\n" ||
         start == "!<thin>\n";
}

bool is_plugin_file(Path const& file) {
  if (loader_of(file) != nullptr) return declaration_in(file).has_value();
  try {
    return ElfFile(file).is_plugin();
  } catch (InputError const&) {
    return false;
  }
}

std::string build_id_of(Path const& file) {
  try {
    return ElfFile(file).build_id();
  } catch (InputError const&) {
    return {};
  }
}

std::vector<Path> library_folders_of(Path const& file) {
  std::vector<Path> folders;
  for (auto text : ElfFile(file).library_folders()) {
    for (std::string_view const origin : {"$ORIGIN", "${ORIGIN}"}) {
      if (text.starts_with(origin)) text.replace(0, origin.size(), file.parent_path());
    }
    folders.emplace_back(text);
  }
  return folders;
}

bool is_same_build(Path const& one, Path const& other) {
  if (is_same_file(one, other)) return true;
  auto const id = build_id_of(one);
  return id.empty() ? read_if_present(one) == read_if_present(other) : id == build_id_of(other);
}

}  // namespace benchdock::host
