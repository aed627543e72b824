// Results in each output format. Pure: a report needs nothing but what a results file holds.
#pragma once

#include <span>

#include "model/results.hpp"

namespace benchdock::host {

enum class Format { table, json, markdown, html, csv, junit, gbench, gbench_repetitions };
constexpr auto names(Format /*tag*/) {
  return std::array{"table", "json",  "markdown", "html",
                    "csv",   "junit", "gbench",   "gbench-repetitions"};
}

/// One run or more. Only the table has colour.
std::string render(std::span<Results const> runs, Format format, bool colour = false);

}  // namespace benchdock::host
