// Wraps text to 100 columns, and lays out two-column lists.
#include "cli/columns.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string wrapped(std::string_view text, std::size_t indent) {
  constexpr std::size_t width = 100;
  auto const line_break = "\n" + std::string(indent, ' ');
  std::vector<std::string> lines;
  for (auto const& paragraph : split(text, '\n')) {
    lines.emplace_back();
    for (auto const& word : split(printable(paragraph), ' ')) {
      if (!lines.back().empty() && indent + text_width(lines.back()) + text_width(word) >= width)
        lines.emplace_back();
      lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
  }
  return join(lines, line_break);
}

std::string two_columns(Named<std::string> const& rows) {
  constexpr std::size_t max_name_width = 40;
  std::size_t indent = 0;
  for (auto const& [name, text] : rows) {
    if (text_width(name) <= max_name_width) indent = std::max(indent, text_width(name) + 4);
  }
  std::string table;
  for (auto const& [name, text] : rows) {
    auto const used = text_width(name) + 2;
    table += "  " + printable(name);
    if (!text.empty()) {
      table += used < indent ? std::string(indent - used, ' ') : "\n" + std::string(indent, ' ');
      table += wrapped(text, indent);
    }
    table += '\n';
  }
  return table;
}

}  // namespace benchdock::host
