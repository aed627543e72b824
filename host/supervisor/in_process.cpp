// Loads in_process.so, and connects it to the caller's handlers.
#include "supervisor/in_process.hpp"

#include "support/modules.hpp"

namespace benchdock::host {
namespace {

struct InProcessChannel final : SupervisorChannel {
  void enter(Phase /*phase*/) override {}
  Grant begin(Traits const& traits) override { return handlers.on_ready(traits); }
  Grant next(Slice const& finished) override { return handlers.on_slice(finished); }
  PluginFile find_plugin(std::string const& name) override { return handlers.find_plugin(name); }

  InProcessHandlers handlers;
};

}  // namespace

JobResult do_job_in_process(Job const& job, InProcessHandlers handlers) {
  static auto* const do_job =
      reinterpret_cast<InProcessEntry*>(load_module("in_process", in_process_entry));
  // The channel is never destroyed, because a plugin's threads and destructors may run after the
  // job.
  static auto& channel = *new InProcessChannel;
  channel.handlers = std::move(handlers);
  JobResult result;
  do_job(job, channel, result);
  return result;
}

}  // namespace benchdock::host
