// The cells that the tables of `run` and of `compare` share.
#pragma once

#include "model/results.hpp"
#include "report/grid.hpp"

namespace benchdock::host {

/// Laid out so that the estimates of a column line up, whatever their spreads.
Cell time_cell(Result const* result);

/// The verdict, whether it is unpaired, and why it has no ratio.
Cell verdict_cell(Comparison const& comparison);

/// What would settle it, on a line of its own from that column on. Empty if it is settled.
GridRow advice_row(Comparison const& comparison, std::size_t column);

/// The tables themselves, without the notes that follow them.
std::string case_tables(Results const& run, bool colour);
std::string comparison_table(Results const& run, bool colour);

}  // namespace benchdock::host
