// Joins each result to its comparison, for the formats that have one row for both.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct Outcome {
  Result const* result;          // the baseline's, if `is_absent`
  Comparison const* comparison;  // the one whose candidate it is, or null
  bool is_absent = false;        // the candidate's side lacks the instance
  bool fails_gate = false;

  std::string const& side() const { return is_absent ? comparison->candidate_side : result->side; }
};

/// One for each result, in order, and then one for each instance that a candidate lacks.
std::vector<Outcome> outcomes_of(Results const& run);

}  // namespace benchdock::host
