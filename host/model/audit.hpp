// The values with which the supervisor and its workers make sure that an implementation's timed
// calls had to do the work. docs/reference/candidates.md describes the method.
#pragma once

#include <array>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// Why a worker runs its case.
enum class Purpose {
  measuring,
  recording,   // to save the arguments of the op call that the case would time
  collecting,  // to save those arguments for many seeds
  examining,   // to run that call between fences, and on other values; nothing is timed
  venturing    // to run it on inputs that may well be unfair; it can only warn
};
constexpr auto names(Purpose /*tag*/) {
  return std::array{"measuring", "recording", "collecting", "examining", "venturing"};
}

struct AuditTask {
  std::int64_t seed = 0;  // differs in each round
  /// This is as CaseTask::answers, but lasts for one round, and is for `unseen_inputs`.
  Path round_answers;
  std::vector<Path> unseen_inputs;  // a recording worker writes the first, and the others read all
};

/// The machine's speed may change by this factor between the timed loop and the audit.
inline constexpr double max_audit_drift = 1.5;

/// What one call costs, around a call on an input that the implementation had never seen.
struct AuditedCall {
  double unseen_ns = 0;    // that call, less what cold caches and branch predictors account for
  double repeated_ns = 0;  // further calls on the same input
  double timed_ns = 0;     // calls on the timed input
};

void fields(AuditTask& value, auto&& field) {
  field("seed", value.seed);
  field("round_answers", value.round_answers);
  field("unseen_inputs", value.unseen_inputs);
}

void fields(AuditedCall& value, auto&& field) {
  field("unseen_ns", value.unseen_ns);
  field("repeated_ns", value.repeated_ns);
  field("timed_ns", value.timed_ns);
}

}  // namespace benchdock::host
