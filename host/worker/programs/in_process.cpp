// The entry point of in_process.so: the worker runtime as a module, which --in-process loads into
// the supervisor so that a debugger or a profiler sees the case. A loader's program opens it too.
#include "worker/jobs.hpp"
#include "worker/loaders.hpp"
#include "worker/runtime/host_table.hpp"

namespace host = benchdock::host;

extern "C" [[gnu::visibility("default")]] host::InProcessEntry benchdock_do_job;
extern "C" [[gnu::visibility("default")]] bd_get_host benchdock_get_host;

bd_host const* benchdock_get_host() { return &host::host_table(); }

void benchdock_do_job(host::Job const& job, host::SupervisorChannel& channel,
                      host::JobResult& result) {
  result = host::do_job(job, channel);
}
