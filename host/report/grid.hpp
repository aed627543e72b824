// Aligned columns for a terminal. Whatever goes in comes out with no control code of its own.
#pragma once

#include <string>
#include <vector>

namespace benchdock::host {

enum class Style { plain, bold, dim, red, green, yellow };
enum class Align { left, right };

struct Cell {
  std::string text;
  Style style = Style::plain;
  Align align = Align::left;
  bool spills = false;  // the last of its row, which may run over the columns to its right
};

using GridRow = std::vector<Cell>;

/// One printable line.
std::string paint(std::string const& text, Style style, bool colour);

/// Indented lines. A column in which only the first row has text is left out.
std::string draw_grid(std::vector<GridRow> const& rows, bool colour);

}  // namespace benchdock::host
