// abi_loaders.h describes each function.
#include "worker/loaders.hpp"

#include <unistd.h>

#include "protocol/messages.hpp"
#include "support/machine.hpp"
#include "worker/runtime/call.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/registration.hpp"
#include "worker/serve.hpp"
#include "worker/streams/drain.hpp"

namespace benchdock::host {
namespace {

std::int32_t serve_for_loader(char const* const* arguments, std::size_t count) {
  if (count != 2 || std::string_view(arguments[0]) != serve_role) return 2;
  ::close(worker_executable_descriptor);
  return serve_as_worker(static_cast<pid_t>(std::strtol(arguments[1], nullptr, 10)));
}

void set_plugin_finder(bd_status (*find)(void*, char const*, char const**), void* user) {
  call_defaults().threads = static_cast<int>(usable_cpu_count());
  registry().set_sources(
      [find, user](std::string const& name) {
        char const* path = nullptr;
        return find(user, name.c_str(), &path) == BD_OK ? PluginFile{or_empty(path), name}
                                                        : PluginFile{.fault = last_failure()};
      },
      {});
}

bd_status describe_op_slot(bd_call* call, std::int32_t is_output, std::size_t index,
                           bd_slot* slot) {
  auto const& slots = is_output != 0 ? call->op().outputs : call->op().arguments;
  if (index >= slots.size()) return BD_END;
  auto const& own = slots[index];
  slot->name = own.name.c_str();
  slot->kind = own.kind;
  slot->flags = (own.is_list ? BD_SLOT_LIST : 0) | (own.is_optional ? BD_SLOT_OPTIONAL : 0) |
                (own.is_tuple ? BD_SLOT_TUPLE : 0);
  return BD_OK;
}

bd_status lend_call_output(bd_call* call, char const* name, bd_value const* value,
                           bd_object* owner) {
  return guarded([&] {
    std::shared_ptr<void> keeper(
        owner, [release = given(owner).release](bd_object* object) { release(object); });
    given(call).set_output(or_empty(name), HeldValue::lent(given(value), std::move(keeper)));
  });
}

bd_status drain_call_output(bd_call* call, char const* name, std::int64_t take,
                            bd_status (*visit)(void*, char const*, bd_value const*), void* user) {
  return guarded([&] {
    for (auto const& [part, value] :
         drain_stream(or_empty(name), given(call).output(or_empty(name)),
                      take >= 0 ? std::optional(take) : std::nullopt))
      require_ok(visit(user, part.c_str(), &value.raw()));
  });
}

}  // namespace

bd_loaders const& loaders_table() {
  static bd_loaders const table{
      .size = sizeof table,
      .add_loader =
          [](bd_loader const* loader) {
            return guarded([&] { registry().add_loader(read_definition(loader, "bd_loader")); });
          },
      .serve = serve_for_loader,
      .note_file =
          [](char const* path) { return guarded([&] { registry().note_file(or_empty(path)); }); },
      .set_finder = set_plugin_finder,
      .load_plugin =
          [](char const* name) { return guarded([&] { registry().load(or_empty(name)); }); },
      .describe_slot = describe_op_slot,
      .set_threads =
          [](bd_call* call, std::int32_t threads) {
            call->set_threads(threads > 0 ? threads : call_defaults().threads);
          },
      .lend_output = lend_call_output,
      .drain_output = drain_call_output};
  return table;
}

}  // namespace benchdock::host
