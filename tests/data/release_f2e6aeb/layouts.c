/* The source of linked/placed.so, which the release itself linked, with its layouts. Its one case
 * reports 1000 ns and its own offset in a 64-byte line, so the mean over a sweep is 1024 ns. */
#include <benchdock/abi.h>

BENCHDOCK_PLUGIN_NOTE("placed", "1.0.0");

static bd_host const* api;

static bd_status run(void* user, bd_state* state) {
  bd_status (*const volatile self)(void*, bd_state*) = run;
  double const each = 1000 + (double)((unsigned long)self % 64);
  (void)user;
  for (int64_t count; (count = api->next_slice(state)) != 0;)
    api->report_time(state, BD_CLOCK_MANUAL, each * (double)count, count);
  return BD_OK;
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  bd_case const definition = {.size = sizeof definition, .name = "offset", .run = run};
  api = host;
  return api->add_case(plugin, &definition);
}
