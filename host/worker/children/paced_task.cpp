// Connects a measurement to the real machine and to the supervisor.
#include "worker/children/paced_task.hpp"

#include "worker/children/command_runner.hpp"
#include "worker/children/harness.hpp"
#include "worker/children/measurement.hpp"

namespace benchdock::host {
namespace {

void answer_grants(ChildMeasurement& measurement, SupervisorChannel& channel) {
  for (auto grant = channel.begin({}); grant.count > 0;)
    grant = channel.next(measurement.take_turn(grant));
}

}  // namespace

JobResult run_task(ProgramTask const& task, SupervisorChannel& channel) {
  JobResult done;
  attempt_with_child(done.worker_result, [&] {
    if (task.listing.benchmarks.empty()) {
      done.listing = list_program(task);
    } else {
      auto const begin = task.counts_allocations ? count_program : measure_program;
      answer_grants(*begin(task, real_program_host(), done.worker_result), channel);
    }
  });
  return done;
}

JobResult run_task(CommandTask const& task, SupervisorChannel& channel) {
  JobResult done;
  attempt_with_child(done.worker_result, [&] {
    auto const runner = real_command_runner(task, channel);
    answer_grants(*measure_command(task, *runner, done.worker_result), channel);
  });
  return done;
}

}  // namespace benchdock::host
