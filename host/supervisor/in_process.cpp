// Loads in_process.so, and connects it to the caller's handlers.
#include "supervisor/in_process.hpp"

#include <dlfcn.h>

namespace benchdock::host {
namespace {

InProcessEntry* load_worker_runtime() {
  auto const path = install_prefix() / "lib/benchdock/in_process.so";
  // The library is never unloaded.
  void* const module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = module != nullptr ? ::dlsym(module, in_process_entry) : nullptr;
  if (entry == nullptr)
    throw std::runtime_error(std::string("cannot load the worker runtime: ") + ::dlerror());
  return reinterpret_cast<InProcessEntry*>(entry);
}

struct InProcessChannel final : SupervisorChannel {
  void enter(Phase /*phase*/) override {}
  Grant begin(Traits const& traits) override { return handlers.on_ready(traits); }
  Grant next(Slice const& finished) override { return handlers.on_slice(finished); }
  PluginFile find_plugin(std::string const& name) override { return handlers.find_plugin(name); }

  InProcessHandlers handlers;
};

}  // namespace

JobResult do_job_in_process(Job const& job, InProcessHandlers handlers) {
  static auto* const do_job = load_worker_runtime();
  // The channel is never destroyed, because a plugin's threads and destructors may run after the
  // job.
  static auto& channel = *new InProcessChannel;
  channel.handlers = std::move(handlers);
  JobResult result;
  do_job(job, channel, result);
  return result;
}

}  // namespace benchdock::host
