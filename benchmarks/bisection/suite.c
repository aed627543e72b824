/* The plugin of the generated histories. Its one case times work(), which each history defines. */
#include <benchdock/abi.h>

BENCHDOCK_PLUGIN_NOTE("history", "1.0.0");

void prepare(void);
void work(void);

static bd_host const* api;

static bd_status run(void* user, bd_state* state) {
  (void)user;
  prepare();
  for (int64_t count; (count = api->next_slice(state)) != 0;) {
    for (; count != 0; --count) work();
  }
  return BD_OK;
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  api = host;
  bd_case const definition = {.size = sizeof definition, .name = "work", .run = run};
  return api->add_case(plugin, &definition);
}
