/* A plugin whose one case reports COST nanoseconds, times FACTOR, times the variable SLOWER. */
#include <benchdock/abi.h>
#include <stdlib.h>

#include "cost.h"

#ifndef FACTOR
#define FACTOR 1
#endif

BENCHDOCK_PLUGIN_NOTE("suite", "1.0.0");

static bd_host const* api;

static bd_status run(void* user, bd_state* state) {
  double const each = COST * FACTOR * (getenv("SLOWER") ? atof(getenv("SLOWER")) : 1);
  (void)user;
  for (int64_t count; (count = api->next_slice(state)) != 0;)
    api->report_time(state, BD_CLOCK_MANUAL, each * (double)count, count);
  return BD_OK;
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  bd_case const definition = {.size = sizeof definition, .name = "work", .run = run};
  api = host;
  return api->add_case(plugin, &definition);
}
