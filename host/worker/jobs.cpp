// Passes a job to the part of the worker runtime that does it.
#include "worker/jobs.hpp"

#include "worker/call/request.hpp"
#include "worker/children/paced_task.hpp"
#include "worker/children/printout_task.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/registry.hpp"
#include "worker/runtime/task.hpp"

namespace benchdock::host {
namespace {

JobResult describe_plugin(std::string const& name) {
  JobResult result;
  if (guarded([&] { result.plugin = registry().load(name).info; }) != BD_OK) {
    result.worker_result = {.status = Status::error, .message = last_failure()};
  }
  return result;
}

}  // namespace

JobResult do_job(Job const& job, SupervisorChannel& channel) {
  if (!job.folder.empty()) current_path(job.folder);
  registry().set_sources([&channel](std::string const& name) { return channel.find_plugin(name); },
                         job.plugins);
  if (job.describe) return describe_plugin(*job.describe);
  if (job.call) return {.reply = perform_call(*job.call, channel)};
  return std::visit([&](auto const& task) { return JobResult{run_task(task, channel)}; },
                    job.task.value());
}

}  // namespace benchdock::host
