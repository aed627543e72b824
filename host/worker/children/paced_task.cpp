// Turns the failures of a program or a command into a worker result.
#include "worker/children/paced_task.hpp"

#include "worker/children/harness.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {

JobResult run_paced_task(Task const& task, SupervisorChannel& channel) {
  JobResult done{{.observed = task.observed}};
  auto& result = done.worker_result;
  auto const status = guarded([&] {
    try {
      if (task.command) return measure_command(task, channel, result);
      if (!task.program->listing.benchmarks.empty()) return measure_program(task, channel, result);
      done.listing = list_program(task);
    } catch (ChildFailure const& failure) {
      result.status = failure.status;
      result.message = failure.what();
      result.output = failure.output;
    }
  });
  if (status != BD_OK) {
    result.status = status_after(status);
    result.message = last_failure();
  }
  if (result.status != Status::ok) result.observed.output_digest.clear();
  return done;
}

}  // namespace benchdock::host
