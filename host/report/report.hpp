// Renders results in each output format. A report needs nothing but what a results file holds, so
// this layer reads no file and no clock.
#pragma once

#include <span>

#include "model/results.hpp"

namespace benchdock::host {

enum class Format {
  table,
  json,
  markdown,
  comment,
  html,
  csv,
  junit,
  gbench,
  gbench_repetitions,
  folded
};
constexpr auto names(Format /*tag*/) {
  return std::array{"table", "json",   "markdown",           "comment", "html", "csv",
                    "junit", "gbench", "gbench-repetitions", "folded"};
}

/// Throws InputError unless the format can hold a history.
void require_format_for_history(Format format);

/// Returns the report of one run or more. A format for people ends with their history, if they are
/// comparisons that share commits. `colour` affects only the table format.
std::string render(std::span<Results const> runs, Format format, bool colour = false);

/// Returns a few lines that explain the table to a person who has not read the manual.
std::string legend(std::span<Results const> runs, bool colour);

}  // namespace benchdock::host
