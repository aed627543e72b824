// Gives the HTML report the curves of a history.
#pragma once

#include "model/results.hpp"
#include "support/json.hpp"

namespace benchdock::host {

/// The results must have a timeline.
Json page_history(Results const& run);

}  // namespace benchdock::host
