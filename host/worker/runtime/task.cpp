// Finds a task's case, and calls it with a fresh bd_state.
#include "worker/runtime/task.hpp"

#include "support/text.hpp"
#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/hard_inputs.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/heap.hpp"
#include "worker/runtime/peak_memory.hpp"
#include "worker/runtime/state.hpp"

namespace benchdock::host {
namespace {

/// Runs the case with one seed after another, up to the call that it would time.
void collect_inputs(auto collection, CaseTask task, std::string const& op, bd_case const& callbacks,
                    SupervisorChannel& channel) {
  CpuAllowance const allowance(Seconds(0.2));
  bool wants_more = true;
  for (std::size_t runs = 0;
       std::exchange(wants_more, false) && (runs < 2 || !allowance.is_spent()); ++runs) {
    task.seed = collection.next_seed();
    bd_state state(task, op, channel);
    state.judge().collect_with([&](bd_call const& call) { wants_more = collection.add(call); });
    channel.enter(Phase::setting_up);
    callbacks.run(callbacks.user, &state);
  }
  collection.save(task.other_inputs);
}

}  // namespace

WorkerResult run_task(CaseTask const& task, SupervisorChannel& channel) {
  WorkerResult worker_result;
  auto const status = guarded([&] {
    auto const& plugin = registry().load(plugin_of(task.case_name));
    if (!task.impl_plugin.empty()) registry().load(task.impl_plugin);
    auto const* const info = find_by_name(plugin.info.cases, task.case_name);
    if (info == nullptr) raise_error("the plugin no longer registers the case " + task.case_name);
    auto const* const impl = info->op.empty() ? nullptr : find_named(task.params, "impl");
    call_defaults() = {task.threads, task.device, info->op, impl != nullptr ? to_text(*impl) : "",
                       plugin.info.name};

    auto const& callbacks = plugin.cases[info - plugin.info.cases.data()];
    if (task.collects_hard_inputs)
      return collect_inputs(HardInputCollection(task.check_seed), task, info->op, callbacks,
                            channel);
    if (task.purpose == Purpose::collecting)
      return collect_inputs(InputCollection(task.seed), task, info->op, callbacks, channel);

    HeapPlugs const plugs;
    begin_peak_memory();
    bd_state state(task, info->op, channel);
    channel.enter(Phase::setting_up);
    keep_failure(BD_OK, "");
    worker_result = state.finish(callbacks.run(callbacks.user, &state));
  });
  if (status != BD_OK) worker_result = {.status = Status::error, .message = last_failure()};
  report_peak_memory(worker_result);
  worker_result.plugins = registry().plugin_names();
  worker_result.files = registry().loaded_files();
  return worker_result;
}

}  // namespace benchdock::host
