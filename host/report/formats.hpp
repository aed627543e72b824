// The writer of each output format. `render` chooses among them.
#pragma once

#include <span>

#include "model/results.hpp"

namespace benchdock::host {

std::string render_table(Results const& run, bool colour);
std::string render_markdown(std::span<Results const> runs);
std::string render_comment(std::span<Results const> runs);
std::string render_html(std::span<Results const> runs);
std::string render_csv(std::span<Results const> runs);
std::string render_history_csv(Results const& run);
std::string render_folded(std::span<Results const> runs);
std::string render_junit(std::span<Results const> runs);
std::string render_gbench(std::span<Results const> runs, bool row_for_each_worker);

}  // namespace benchdock::host
