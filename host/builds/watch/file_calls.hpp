// Knows the system calls through which a process gets its inputs.
#pragma once

#include "builds/watch/tracer.hpp"

namespace benchdock::host {

/// For a worker, the calls that map a file's code count too, as do those that can evade a tracer.
enum class Watched { build, worker };

/// Makes the calling process and all its descendants stop for their tracer before each such call.
/// Their other calls run at full speed. It has no effect if the system forbids it.
void stop_at_file_calls(Watched watched);

/// Tells the listener about the call at which the thread has stopped. Returns whether it maps
/// code, in which case report_mapped_code must follow once the call has ended.
bool report_file_call(pid_t thread, TraceListener& listener);
void report_mapped_code(pid_t thread, TraceListener& listener);

}  // namespace benchdock::host
