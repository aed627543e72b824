// Splits each [LABEL=]PATH word, and chooses a label for each side that was given none.
#include "builds/side_paths.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace benchdock::host {

std::vector<SidePath> read_sides(std::vector<std::string> const& words) {
  std::vector<SidePath> sides;
  std::error_code error;
  for (auto const& word : words) {
    // If the whole word names an existing file, an = in it is part of the path.
    auto const equals = exists(resolve_path(word), error) ? std::string::npos : word.find('=');
    bool const has_label = equals != std::string::npos && equals > 0;
    auto const path = has_label ? word.substr(equals + 1) : word;
    auto label = has_label          ? word.substr(0, equals)
                 : words.size() > 2 ? word
                 : sides.empty()    ? "baseline"
                                    : "candidate";
    if (path.empty() || !exists(resolve_path(path), error))
      throw InputError("there is no file or folder " + in_quotes(path));
    if (std::ranges::count(sides, label, &SidePath::label) > 0) {
      if (has_label) throw InputError("the label " + in_quotes(label) + " is given twice");
      label += "#" + std::to_string(sides.size() + 1);
    }
    sides.push_back({label, resolve_path(path)});
  }
  return sides;
}

}  // namespace benchdock::host
