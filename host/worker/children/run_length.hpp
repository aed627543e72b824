// Decides how long each start of a program runs its benchmark, and learns from what it reports.
#pragma once

#include "worker/children/program_run.hpp"

namespace benchdock::host {

/// A set-up that takes longer than this is slow.
inline constexpr Seconds slow_setup{0.02};

/// `budget` is the worker's measuring time, or 0 for a check.
RunLength choose_length(ProgramTask const& task, Observations const& observed, Seconds budget);

/// Returns whether a stall made one of the program's short trials look long enough to report.
bool was_cut_short(std::vector<ReportedSample> const& samples, RunLength const& length,
                   Observations const& observed);

/// Updates the observations, and removes the samples that only served to learn.
void learn_from(std::vector<ReportedSample>& samples, ProgramTask const& task,
                RunLength const& length, Seconds budget, Observations& observed);

}  // namespace benchdock::host
