// The entry point of in_process.so: the worker runtime as a module, which --in-process loads into
// the supervisor so that a debugger or a profiler sees the case.
#include "worker/jobs.hpp"

namespace host = benchdock::host;

extern "C" [[gnu::visibility("default")]] host::InProcessEntry benchdock_do_job;

void benchdock_do_job(host::Job const& job, host::SupervisorChannel& channel,
                      host::JobResult& result) {
  result = host::do_job(job, channel);
}
