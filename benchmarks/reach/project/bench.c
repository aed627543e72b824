/* The plugin of every edited project. Its time is the number of steps that spin has taken, so a
 * verdict needs no quiet machine. The case `work` runs the edited code, and `idle` does not. */
#define _DEFAULT_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */
#include <benchdock/abi.h>
#include <sys/mman.h>

#include "spin.h"

BENCHDOCK_PLUGIN_NOTE("bench", "1");

static bd_host const* api;
static long* steps; /* A forked child adds to it too. */

__attribute__((noinline)) void spin(long count) {
  for (long i = 0; i < count; ++i) __asm__ volatile("");
  __atomic_fetch_add(steps, count, __ATOMIC_RELAXED);
}

__attribute__((weak)) void set_up(void) {}

static bd_status measure(bd_state* state, void (*body)(void)) {
  for (int64_t count; (count = api->next_slice(state)) != 0;) {
    *steps = 0;
    for (int64_t i = 0; i < count; ++i) body();
    api->report_time(state, BD_CLOCK_MANUAL, (double)*steps, count);
  }
  return BD_OK;
}

static void idle(void) { spin(1000); }

static bd_status run_idle(void* user, bd_state* state) {
  (void)user;
  return measure(state, idle);
}

static bd_status run_work(void* user, bd_state* state) {
  (void)user;
  set_up();
  return measure(state, work);
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  api = host;
  steps = mmap(NULL, sizeof *steps, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  api->add_case(plugin, &(bd_case){.size = sizeof(bd_case), .name = "work", .run = run_work});
  return api->add_case(plugin,
                       &(bd_case){.size = sizeof(bd_case), .name = "idle", .run = run_idle});
}
