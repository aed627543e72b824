// The cells that the tables of `run` and of `compare` share.
#pragma once

#include "model/results.hpp"
#include "report/explanations.hpp"
#include "report/grid.hpp"

namespace benchdock::host {

Style style_of(Verdict verdict);

/// Returns a result's time, padded so that the estimates in a column line up whatever the width of
/// the "±" part.
Cell time_cell(Result const* result);

/// Returns the verdict, marked if it is unpaired. A comparison with no ratio also shows the reason.
Cell verdict_cell(Comparison const& comparison);

/// Returns a row, starting at `column`, with the advice on how to settle an `unsure` verdict. The
/// row is empty if there is no advice.
GridRow advice_row(Comparison const& comparison, std::size_t column);

/// These return the tables of `run` and of `compare`, without the notes that follow them.
std::string case_tables(Results const& run, bool colour);
std::string comparison_table(Results const& run, bool colour);

/// Each returns an empty string if the result has no such figure.
std::string command_memory(Result const& result);
std::string latency_time(Result const& result, double Latency::* time);

/// Appends a row for each line, starting at that column. The lines are aligned with each other.
void add_function_rows(std::vector<FunctionLine> const& lines, std::size_t column,
                       std::vector<GridRow>& rows);

}  // namespace benchdock::host
