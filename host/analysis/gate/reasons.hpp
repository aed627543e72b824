// Words what the gate holds against a change, and the trailer that would accept it.
#pragma once

#include "analysis/gate/objections.hpp"

namespace benchdock::host {

std::string reason_for_failure(Result const& result);

/// Returns a sentence such as "b/Parse is 50% slower, and its threshold is 10%".
std::string reason_for(Objection const& objection, Comparison const& comparison, bool names_side);

/// Returns a whole trailer, whose limit leaves room for the noise of the next run. There is none
/// for what is only undecided, or for a value that is not a number.
std::optional<std::string> trailer_for(Objection const& objection, Comparison const& comparison);

/// Returns text such as `the trailer "b/Parse 1.6x why" of 1a2b3c4d5`.
std::string quote_claim(Claim const& claim);

}  // namespace benchdock::host
