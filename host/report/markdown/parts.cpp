// All text of the user's goes through `literal`, or into a block of code.
#include "report/markdown/parts.hpp"

#include <fmt/format.h>

#include "report/warnings.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string literal(std::string_view given) {
  constexpr std::size_t max_length = 300;
  if (trim(given).empty()) return "";
  std::string text;
  for (char const c : printable(without_cache_paths(std::string(given)))) {
    bool const starts_character = (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
    if (text.size() >= max_length && starts_character) {
      text += "...";
      break;
    }
    // A bar is escaped. If it follows a backslash, a space goes between them, because parsers
    // disagree on whether `\\|` ends the cell.
    if (c == '|') text += text.ends_with('\\') ? " \\" : "\\";
    text += c;
  }
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  std::string const padding = fence.size() > 1 ? " " : "";
  return fence + padding + text + padding + fence;
}

std::string markdown_row(std::vector<std::string> const& cells) {
  return "| " + join(cells, " | ") + " |\n";
}

std::string section_body(Section const& section, std::size_t room) {
  std::string rows;
  std::size_t shown = 0;
  while (shown < section.rows.size() && rows.size() + section.rows[shown].size() <= room)
    rows += section.rows[shown++];
  auto body = shown > 0 ? section.header + rows + section.footer + "\n" : "";
  if (shown < section.rows.size())
    body += fmt::format("{} more are in the results file.\n\n", section.rows.size() - shown);
  return body;
}

std::string section_text(Section const& section, std::size_t room) {
  if (section.rows.empty()) return "";
  auto const title = fmt::format("{} ({})", section.title, section.rows.size());
  auto const body = section_body(section, room);
  return section.folded ? fold(title, body) : "**" + title + "**\n\n" + body;
}

std::string fold(std::string const& title, std::string const& body) {
  return body.empty() ? ""
                      : "<details><summary>" + title + "</summary>\n\n" + body + "</details>\n\n";
}

}  // namespace benchdock::host
