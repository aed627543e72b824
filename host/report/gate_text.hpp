// Words the gate's outcome, so that every format opens with the same. The text is not escaped.
#pragma once

#include "model/result_index.hpp"

namespace benchdock::host {

/// Returns the results' gate if it has an outcome, and otherwise null.
Gate const* concluded_gate(Results const& run);

/// Returns a line such as "The gate failed, at a threshold of 5%". It holds no text of the user's.
/// It is empty if there is no gate.
std::string gate_line(Results const& run);

/// Returns the ways in which the change loosens the gate, and then the notes on acceptances.
std::vector<std::string> gate_remarks(Gate const& gate);

/// Returns the lines to show under a comparison: that it is accepted or advisory, or was renamed.
std::vector<std::string> gate_marks(Results const& run, ResultIndex const& index,
                                    Comparison const& comparison);

inline constexpr char const* trailers_title =
    "If that is meant, add this to a commit's message, with your own reason";

}  // namespace benchdock::host
