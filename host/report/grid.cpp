// Measures, pads and colours the cells of a grid.
#include "report/grid.hpp"

#include <algorithm>
#include <array>

#include "support/escape.hpp"

namespace benchdock::host {
namespace {

std::size_t cell_width(Cell const& cell) { return text_width(printable(cell.text)); }

/// Returns the width of each column, which is zero for a column that is left out.
std::vector<std::size_t> column_widths(std::vector<GridRow> const& rows) {
  std::vector<std::size_t> widths;
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    widths.resize(std::max(widths.size(), row->size()));
    bool const is_header = &*row == rows.data();
    for (std::size_t i = 0; i < row->size(); ++i) {
      if ((*row)[i].spills || (is_header && widths[i] == 0)) continue;
      widths[i] = std::max(widths[i], cell_width((*row)[i]));
    }
  }
  return widths;
}

}  // namespace

std::string paint(std::string const& text, Style style, bool colour) {
  constexpr std::array codes{"", "1", "2", "31", "32", "33"};
  if (!colour || style == Style::plain || text.empty()) return printable(text);
  return std::string("\x1b[") + codes.at(static_cast<std::size_t>(style)) + "m" + printable(text) +
         "\x1b[0m";
}

std::string draw_grid(std::vector<GridRow> const& rows, bool colour) {
  constexpr std::size_t indent = 2;
  constexpr std::size_t gap = 3;
  auto const widths = column_widths(rows);
  std::string text;
  for (auto const& row : rows) {
    std::string line;
    std::size_t owed = indent;  // spaces to write if more text follows on this line
    for (std::size_t i = 0; i < row.size(); ++i) {
      auto const& cell = row[i];
      if (widths[i] == 0 && !cell.spills) continue;
      auto const padding = cell.spills ? 0 : widths[i] - cell_width(cell);
      if (cell.align == Align::right) owed += padding;
      if (!cell.text.empty()) {
        line.append(owed, ' ') += paint(cell.text, cell.style, colour);
        owed = 0;
      }
      owed += gap + (cell.align == Align::left ? padding : 0);
    }
    if (!line.empty()) text += line + "\n";
  }
  return text;
}

}  // namespace benchdock::host
