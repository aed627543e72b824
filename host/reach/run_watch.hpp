// The tracer of one worker.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// Returns the file with the breakpoints for a record, which lies in the same folder.
inline Path breakpoints_beside(Path const& record) { return record.parent_path() / "breakpoints"; }

/// Replaces this process with the program, and has a Trace of it written to `record`.
[[noreturn]] void become_watched(Path const& record, std::vector<std::string> const& words);

}  // namespace benchdock::host
