// Looks each frame up in the symbol table of its file.
#include "supervisor/backtrace.hpp"

#include <fmt/format.h>

#include <map>

#include "support/symbols.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::vector<std::string> read_backtrace(std::string_view payload) {
  constexpr std::size_t max_name_length = 200;
  std::map<std::string, Symbolizer> files;
  std::vector<std::string> frames;
  for (auto const& line : split(trim(payload), '\n')) {
    auto const offset = std::strtoull(line.c_str(), nullptr, 16);
    auto const path = line.substr(line.find(' ') + 1);
    auto const name = files.try_emplace(path, path).first->second.function_at(offset);
    frames.push_back(fmt::format("{} ({}+{:#x})", name.value_or("??").substr(0, max_name_length),
                                 Path(path).filename().string(), offset));
  }
  return frames;
}

}  // namespace benchdock::host
