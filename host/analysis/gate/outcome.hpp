// Decides whether a run passes, and records why not.
#pragma once

#include "model/results.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// Returns why a `compare` cannot pass for lack of any ratio, or nothing if it can. That is left to
/// `merge` for a shard, which may hold only instances that are new or skipped.
std::optional<std::string> nothing_compared(Results const& results);

/// Returns whether this result makes the run's outcome `failed`.
bool fails_the_run(Results const& results, Result const& result);

/// Returns the run's outcome, judging each result by its own `fail_on` setting. If the run has both
/// failed and regressed, the outcome is `failed`; but `removed` instances explain why nothing was
/// compared, so they make it `regressed`.
RunOutcome judge_run(Results const& results);

/// Sets the outcome of the results' `gate`, with all that explains it, and marks the comparisons
/// that are accepted. It may be called again after the results have grown.
void conclude_gate(Results& results);

/// Adds a warning to `results` if `fail_on` leaves out a verdict that its mode usually fails on.
/// Settings that are advisory get none, unless all are.
void warn_of_weak_gate(std::set<Settings const*> const& all, Results& results);

}  // namespace benchdock::host
