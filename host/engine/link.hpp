// What benchdock does when a build or a run starts it again: it links a file with its code layouts,
// helps one of its own builds, or traces a worker.
#pragma once

#include "engine/observer.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// Runs the compiler's command, and returns what it printed. If it linked a file, that file also
/// gets `layouts` layouts, or the observer a warning. Throws InputError if the command cannot be
/// started. With `only_benchmarks`, an executable gets layouts only if a harness recognises it.
CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                bool only_benchmarks, Observer& observer);

/// If benchdock has started itself with these arguments, as the wrapper of a compiler say, does
/// that job and returns the exit code. It may replace the calling process.
std::optional<int> serve_internal_command(std::vector<std::string> const& arguments);

}  // namespace benchdock::host
