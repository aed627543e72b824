// Draws aligned columns for a terminal. Control codes in the text of a cell are made harmless.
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
  /// Whether the text may run over the columns to its right. Only the last cell of a row may do so.
  bool spills = false;
};

using GridRow = std::vector<Cell>;

/// Returns the text as one printable line, with the style's escape codes if `colour` is true.
std::string paint(std::string const& text, Style style, bool colour);

/// Returns the rows as indented lines. A column in which only the first row has text is left out.
std::string draw_grid(std::vector<GridRow> const& rows, bool colour);

}  // namespace benchdock::host
