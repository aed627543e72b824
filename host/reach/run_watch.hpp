// The tracer of one worker.
#pragma once

#include "support/files.hpp"

namespace benchdock::host {

/// Returns the file with the breakpoints for a record, which lies in the same folder.
inline Path breakpoints_beside(Path const& record) { return record.parent_path() / "breakpoints"; }

/// Writes to `record` a Trace of the worker that calls become_traced with the socket's other end.
void watch_worker(Descriptor socket, Path const& record);

}  // namespace benchdock::host
