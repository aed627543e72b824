// Fills in bd_host, the table of C functions that plugins call. The functions turn the worker
// runtime's exceptions into statuses.
#include "worker/runtime/host_table.hpp"

#include "worker/children/harness.hpp"
#include "worker/judge/answers.hpp"
#include "worker/loaders.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/registration.hpp"
#include "worker/runtime/state.hpp"
#include "worker/streams/extension.hpp"

namespace benchdock::host {
namespace {

template <auto Register, class Definition>
bd_status add_definition(bd_plugin* plugin, Definition const* definition) {
  auto const status = guarded([&] { Register(given(plugin), definition); });
  if (status != BD_OK && plugin != nullptr && plugin->first_failure.empty()) {
    plugin->first_failure = last_failure();
  }
  return status;
}

/// Runs `body` as guarded() does, but a failure also ends the instance, even if the case ignores
/// the status.
template <class Body>
bd_status concluding(bd_state* state, Body&& body) {
  auto const status = guarded(body);
  if (status != BD_OK) state->conclude(status, last_failure());
  return status;
}

void const* get_extension(char const* id) {
  if (std::string_view(or_empty(id)) == BD_PROGRAMS_ID) return &programs_table();
  if (std::string_view(or_empty(id)) == BD_LOADERS_ID) return &loaders_table();
  return std::string_view(or_empty(id)) == BD_STREAMS_ID ? &streams_table() : nullptr;
}

void add_case_functions(bd_host& table) {
  table.parameter = [](bd_state* state, char const* name) {
    return state->parameter(or_empty(name));
  };
  table.setting = [](bd_state* state, char const* name) {
    bd_value const* value = nullptr;
    concluding(state, [&] { value = state->setting(or_empty(name)); });
    return value;
  };
  table.set_option = [](bd_state* state, char const* name, bd_value const* value) {
    return concluding(state, [&] { state->set_option(or_empty(name), given(value)); });
  };
  table.set_counter = [](bd_state* state, char const* name, double value) {
    concluding(state, [&] { state->set_counter(or_empty(name), value); });
  };
  table.set_metric = [](bd_state* state, char const* name, double value, std::int32_t better,
                        char const* unit) {
    return concluding(state,
                      [&] { state->set_metric(or_empty(name), value, better, or_empty(unit)); });
  };
  table.fixture = [](bd_state* state, char const* key, bd_status (*make)(void*, bd_fixture*),
                     void* user, bd_bytes* view) {
    return concluding(state, [&] {
      if (make == nullptr) raise_error("a fixture needs a function that makes it");
      auto const bytes =
          state->fixture(or_empty(key), [&](bd_fixture& made) { require_ok(make(user, &made)); });
      given(view) = {bytes.data(), bytes.size()};
    });
  };
  table.write_fixture = [](bd_fixture* fixture, void const* data, std::size_t size) {
    return guarded([&] { given(fixture).write({static_cast<char const*>(data), size}); });
  };
  table.set_context = [](bd_state* state, char const* name, bd_value const* value) {
    concluding(state, [&] { state->set_context(or_empty(name), given(value)); });
  };
  table.conclude = [](bd_state* state, bd_status status, char const* message) {
    state->conclude(status, or_empty(message));
  };
  table.next_slice = [](bd_state* state) {
    std::int64_t count = 0;
    concluding(state, [&] { count = state->next_slice(); });
    return count;
  };
  table.pause_clock = [](bd_state* state) { state->pause_clock(); };
  table.resume_clock = [](bd_state* state) { concluding(state, [&] { state->resume_clock(); }); };
  table.report_time = [](bd_state* state, std::int32_t clock, double nanoseconds,
                         std::int64_t iterations) {
    concluding(state, [&] { state->report_time(clock, nanoseconds, iterations); });
  };
  table.measure_call = [](bd_state* state, bd_call* call) {
    return concluding(state, [&] { state->measure_call(given(call)); });
  };
}

void add_caller_functions(bd_host& table) {
  table.open_call = [](char const* op, char const* impl, bd_call** call) {
    return guarded([&] {
      given(call) =
          std::make_unique<bd_call>(in_full(or_empty(op), call_defaults().plugin), impl).release();
    });
  };
  table.close_call = [](bd_call* call) { delete call; };
  table.set_argument = [](bd_call* call, char const* name, bd_value const* value) {
    return guarded([&] { given(call).set_argument(or_empty(name), given(value)); });
  };
  table.prepare_call = [](bd_call* call) { return guarded([&] { given(call).prepare(); }); };
  table.run_call = [](bd_call* call) { return guarded([&] { run_for_plugin(given(call)); }); };
  table.get_output = [](bd_call* call, char const* name) {
    bd_value const* value = nullptr;
    guarded([&] { value = &given(call).output(or_empty(name)); });
    return value;
  };
}

void add_impl_functions(bd_host& table) {
  table.argument = [](bd_call* call, char const* name) {
    return call != nullptr ? call->argument(or_empty(name)) : nullptr;
  };
  table.call_threads = [](bd_call* call) { return call->threads(); };
  table.call_stream = [](bd_call* call) { return call->stream(); };
  table.allocate_output = [](bd_call* call, char const* name, bd_dtype dtype, std::int32_t ndim,
                             std::int64_t const* shape, bd_tensor const** tensor) {
    return guarded([&] {
      if (ndim < 0 || (ndim > 0 && shape == nullptr)) raise_error("an output needs a shape");
      given(tensor) = given(call).allocate_output(or_empty(name), dtype,
                                                  {shape, static_cast<std::size_t>(ndim)});
    });
  };
  table.set_output = [](bd_call* call, char const* name, bd_value const* value) {
    return guarded([&] { given(call).set_output(or_empty(name), {given(value), Elements::copy}); });
  };
}

bd_host make_host_table() {
  bd_host table{.size = sizeof table,
                .abi_major = BENCHDOCK_ABI_MAJOR,
                .abi_minor = BENCHDOCK_ABI_MINOR,
                .get_extension = get_extension,
                .fail = keep_failure,
                .message = last_failure,
                .add_case = add_definition<register_case>,
                .add_op = add_definition<register_op>,
                .add_impl = add_definition<register_impl>};
  table.set_plugin_option = [](bd_plugin* plugin, char const* name, bd_value const* value) {
    guarded([&] { set_plugin_option(given(plugin), or_empty(name), given(value)); });
  };
  add_case_functions(table);
  add_caller_functions(table);
  add_impl_functions(table);
  return table;
}

}  // namespace

bd_host const& host_table() {
  static bd_host const table = make_host_table();
  // The worker runtime makes and reads streams through the SDK, as a plugin does, so its own copy
  // of the SDK needs the table too.
  static auto const* const for_the_sdk = detail::host = &table;
  return *for_the_sdk;
}

}  // namespace benchdock::host
