// Knows the system calls through which a process gets its inputs.
#pragma once

#include "builds/watch/tracer.hpp"

namespace benchdock::host {

/// Makes the calling process and all its descendants stop for their tracer before each such call.
/// Their other calls run at full speed. It has no effect if the system forbids it.
void stop_at_file_calls();

/// Tells the listener about the call at which the thread has stopped.
void report_file_call(pid_t thread, TraceListener& listener);

}  // namespace benchdock::host
