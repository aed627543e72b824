// Finds the most memory that one instance has needed, in the worker and in its child processes.
#pragma once

#include <functional>

#include "model/slice.hpp"

namespace benchdock::host {

/// Starts the peak afresh for a new instance. The instance's plugins must be loaded already.
void begin_peak_memory();

/// Runs a step that only one worker takes. The memory that the step frees again does not count.
void leave_out_of_peak(std::function<void()> const& step);

/// Takes the running child processes into account. It costs one system call if there are none.
void note_child_memory();

/// Leaves out of the peak whatever is allocated from now on, until the next instance.
void end_peak_memory();

/// Sets the result's peak, and says whether earlier instances of this worker may be part of it.
void report_peak_memory(WorkerResult& result);

}  // namespace benchdock::host
