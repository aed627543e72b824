// Checks a call against the op's signature, and has a worker perform it.
#include "engine/call.hpp"

#include "engine/catalogs.hpp"
#include "engine/work/case_work.hpp"
#include "planning/call_arguments.hpp"
#include "planning/request.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string call_op(OpCall const& call, Observer& observer, std::stop_token const& stop) {
  auto const settings = general_settings(read_selection_or_throw(call.selection));
  auto const runner = real_runner(observer, stop);
  Services const services{*runner, observer, stop};
  auto catalogs = catalog_of_selection(call.selection, {}, settings, services);
  auto& catalog = catalogs.of(0);
  for (auto const& name : catalog.scope().given) catalog.load(name);
  auto const& op = catalog.op(call.op);
  auto const impls = catalog.implementations(op.name);
  if (!call.impl.empty() && find_by_name(impls, call.impl) == nullptr) {
    throw InputError(op.name + " has no implementation " + in_quotes(call.impl) +
                     suggest(call.impl, names_of(impls)));
  }
  Diagnostics diagnostics;
  CallRequest const request{.op = call.op,
                            .impl = call.impl,
                            .threads = case_task_for({}, settings, *runner).threads,
                            .device = static_cast<int>(settings.device),
                            .take = call.take,
                            .arguments = read_call_arguments(op, call.arguments, diagnostics),
                            .files = read_call_files(op, call.outs)};
  for (auto const& warning : diagnostics.warnings()) observer.on_warning(warning);
  observer.on_planned();

  // A call on the user's data may run for any length of time, so the default timeout does not
  // apply.
  auto limits = limits_for(settings, *runner);
  if (find_named(call.selection.settings, "timeout") == nullptr)
    limits.setup_timeout_seconds = Limits{}.setup_timeout_seconds;
  auto const setup = catalogs.setup(0);
  Path program;
  for (auto const* const plugin : catalog.loaded()) {
    if (plugin->is_script()) program = plugin->worker_program;
  }
  auto reply = runner->start_worker(program, environment_for(setup, settings), setup.finder())
                   ->run({.plugins = setup.plugin_names(), .call = request}, limits)
                   .reply.value();
  if (reply.status == CallStatus::bad_input) throw InputError(reply.text);
  if (reply.status == CallStatus::failed) throw std::runtime_error(reply.text);
  return std::move(reply.text);
}

}  // namespace benchdock::host
