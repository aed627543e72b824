// Puts a decision into words, for the `message` of a comparison in the results.
#pragma once

#include <string>

#include "verdict/decide.hpp"

namespace benchdock::host {

/// Returns why to doubt the verdict, or what would settle it. It is empty if there is neither.
std::string message_for(Decision const& decision, bool is_paired, bool has_budget);

/// Does the same for a metric other than time, whose two values may have no ratio.
std::string metric_message(Decision const& decision, bool has_ratio, bool is_paired,
                           std::string const& name);

char const* caveat_words(Caveat caveat);

}  // namespace benchdock::host
