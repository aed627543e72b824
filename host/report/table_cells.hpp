// The cells that the tables of `run` and of `compare` share.
#pragma once

#include "report/grid.hpp"
#include "results/results.hpp"

namespace benchdock::host {

/// Laid out so that the estimates of a column line up, whatever their spreads.
Cell time_cell(Result const* result);

/// The verdict, whether it is unpaired, and the comparison's message.
Cell verdict_cell(Comparison const& comparison);

/// The tables themselves, without the notes that follow them.
std::string case_tables(Results const& run, bool colour);
std::string comparison_table(Results const& run, bool colour);

}  // namespace benchdock::host
