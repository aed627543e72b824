/* A plugin of the 1.0 ABI, in plain C11. It declares an op, implements it, and times a call of it.
 * It is built with the header of release 1.0.0, from tests/data. Every later release must run it,
 * so its code may not change. */
#include <benchdock/abi.h>

BENCHDOCK_PLUGIN_NOTE("first_release", "1.0.0");

enum { length = 64 };
static bd_host const* api;
static bd_dtype const int64 = {BD_INT, 64, 1};

static bd_status set_numbers(bd_call* call, int64_t* numbers, uint64_t seed) {
  int64_t const shape[] = {length};
  for (int i = 0; i < length; ++i) numbers[i] = (int64_t)((seed + (uint64_t)i) % 1000);
  bd_tensor const tensor = {numbers, BD_CPU, 0, 1, int64, shape, NULL, 0};
  return api->set_argument(call, "x", &(bd_value){.kind = BD_TENSOR, .as.tensor = &tensor});
}

static bd_status make_trial(void* user, bd_trial const* trial) {
  (void)user;
  int64_t numbers[length];
  return trial->index == 0 ? set_numbers(trial->call, numbers, trial->seed) : BD_END;
}

static bd_status negate(void* user, bd_call* call, void* prepared) {
  (void)user, (void)prepared;
  bd_tensor const* const x = api->argument(call, "x")->as.tensor;
  bd_tensor const* y = NULL;
  bd_status const status = api->allocate_output(call, "y", int64, x->ndim, x->shape, &y);
  for (int64_t i = 0; status == BD_OK && i < x->shape[0]; ++i) {
    ((int64_t*)y->data)[i] = -((int64_t const*)x->data)[i];
  }
  return status;
}

static bd_status verify(void* user, bd_call* call) {
  (void)user;
  bd_value const* const y = api->get_output(call, "y");
  if (y == NULL) return BD_ERROR;
  int64_t const* const x = api->argument(call, "x")->as.tensor->data;
  for (int i = 0; i < length; ++i) {
    if (((int64_t const*)y->as.tensor->data)[i] != -x[i]) return api->fail(BD_WRONG, "y is -x");
  }
  return BD_OK;
}

static bd_status time_call(void* user, bd_state* state) {
  (void)user;
  int64_t numbers[length];
  bd_call* call = NULL;
  bd_status status = api->open_call("first_release.negate", NULL, &call);
  if (status != BD_OK) return status;
  status = set_numbers(call, numbers, (uint64_t)api->setting(state, "seed")->as.integer);
  if (status == BD_OK) status = api->measure_call(state, call);
  api->close_call(call);
  return status;
}

static bd_status claim_time(void* user, bd_state* state) {
  (void)user;
  bd_value const* const nanoseconds = api->parameter(state, "nanoseconds");
  api->set_counter(state, "answer", 42);
  for (int64_t count; (count = api->next_slice(state)) != 0;) {
    api->pause_clock(state);
    api->resume_clock(state);
    api->report_time(state, BD_CLOCK_MANUAL, (double)count * nanoseconds->as.real, count);
  }
  return api->set_option(state, "items", nanoseconds);
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  api = host;
  bd_slot const* const x = &(bd_slot){.size = sizeof *x, .name = "x", .kind = BD_TENSOR};
  bd_slot const* const y = &(bd_slot){.size = sizeof *y, .name = "y", .kind = BD_TENSOR};
  bd_value const times = {
      .kind = BD_LIST, .count = 1, .as.items = &(bd_value){.kind = BD_REAL, .as.real = 250}};
  bd_param const* const time =
      &(bd_param){.size = sizeof *time, .name = "nanoseconds", .values = times};
  char const* const op = "first_release.negate";

  /* The first failure fails the plugin, so only the last status needs to be returned. */
  api->add_op(plugin, &(bd_op){sizeof(bd_op), "negate", "y = -x", &x, 1, &y, 1, NULL, NULL,
                               make_trial, verify, NULL});
  api->add_impl(plugin,
                &(bd_impl){.size = sizeof(bd_impl), .op = op, .name = "reference", .run = negate});
  api->add_case(plugin,
                &(bd_case){.size = sizeof(bd_case), .name = "call", .op = op, .run = time_call});
  return api->add_case(plugin, &(bd_case){.size = sizeof(bd_case),
                                          .name = "claim",
                                          .params = &time,
                                          .param_count = 1,
                                          .run = claim_time});
}
