// The pieces that Markdown reports are made of.
#pragma once

#include <string>
#include <vector>

namespace benchdock::host {

/// Returns the text as a code span that is safe inside a table cell. A code span is the only place
/// where GitHub creates no links, mentions or emoji.
std::string literal(std::string_view given);

std::string markdown_row(std::vector<std::string> const& cells);

/// A table, a list or a block of code.
struct Section {
  std::string title;
  std::string header;
  bool folded = false;
  std::vector<std::string> rows;  // each is one item, and may have several lines
  std::string footer;
};

/// Returns the header, as many of the rows as fit in `room` bytes, and the footer.
std::string section_body(Section const& section, std::size_t room);

/// Returns the body under its title. It is empty if there are no rows.
std::string section_text(Section const& section, std::size_t room);

std::string fold(std::string const& title, std::string const& body);

}  // namespace benchdock::host
