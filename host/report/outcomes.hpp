// Joins each result to its comparison, for the formats that have one row for both.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// One row of a report: a result, and the comparison in which it is the candidate.
struct Outcome {
  Result const* result;                    // the baseline's result, if `is_absent`
  Comparison const* comparison;            // null if the result is the candidate of no comparison
  bool is_absent = false;                  // the candidate's side lacks the instance
  GateOutcome gate = GateOutcome::passed;  // what the comparison alone would make of the gate

  std::string const& side() const { return is_absent ? comparison->candidate_side : result->side; }
};

/// Returns an outcome for each result, in order, and then one for each instance that a candidate's
/// side lacks.
std::vector<Outcome> outcomes_of(Results const& run);

}  // namespace benchdock::host
