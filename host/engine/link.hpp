// Links a file with its code layouts, in place of a compiler's own link command.
#pragma once

#include "engine/observer.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// Runs the compiler's command, and returns what it printed. If it linked a file, that file also
/// gets `layouts` layouts, or the observer a warning. Throws InputError if the command cannot be
/// started. With `only_benchmarks`, an executable gets layouts only if a harness recognises it.
CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                bool only_benchmarks, Observer& observer);

}  // namespace benchdock::host
