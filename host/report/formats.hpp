// The writers behind `render`.
#pragma once

#include <span>

#include "results/results.hpp"

namespace benchdock::host {

std::string render_table(Results const& run, bool colour);

}  // namespace benchdock::host
