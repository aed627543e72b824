// The engine's main entry point: a request goes in, and results come out.
#pragma once

#include <stop_token>

#include "engine/errors.hpp"
#include "engine/observer.hpp"
#include "engine/request.hpp"

namespace benchdock::host {

class Runner;

/// Runs, checks or compares, here or on Slurm, and saves the results if the request names a file.
///
/// Once `stop` is set it returns what was finished, marked incomplete, or throws Stopped if it was
/// still planning. It throws InputError for a bad request, before anything is measured, and
/// RunError if it cannot go on or cannot save. A failed instance is a result, not an error.
Results run(RunRequest const& request, Observer& observer, std::stop_token stop = {});

/// Like the overload above, but takes its workers and its clock from `runner`, such as a test's
/// simulated machine.
Results run(RunRequest const& request, Observer& observer, std::stop_token stop, Runner& runner);

/// Returns what `run` would measure. It builds and loads the selected plugins, but runs no case.
Plan dry_run(RunRequest const& request, Observer& observer);

/// Returns whether the request's sides are results files, so that `run` will measure nothing.
/// Throws InputError if only some are.
bool compares_saved_results(RunRequest const& request);

/// Returns whether the run passed, judging each result by the `fail_on` that it was measured with.
RunOutcome outcome_of(Results const& results);

/// Returns whether these are the whole results of a comparison that fails for lack of any ratio.
bool compared_nothing(Results const& results);

}  // namespace benchdock::host
