/* A stream in plain C: the op countdown.from gives start, start - 1 ... 1, endlessly if start < 0.
 */
#include <benchdock/abi_streams.h>
#include <stdatomic.h>
#include <stdlib.h>

BENCHDOCK_PLUGIN_NOTE("countdown", "1.0.0");

static bd_host const* table;
static bd_part const part = {"count", {BD_INT, 64, 1}, 0, NULL};

typedef struct {
  bd_stream stream;
  atomic_int references;
  int64_t start;
} countdown;

typedef struct {
  bd_cursor cursor;
  int64_t count;
  bd_tensor tensor;
  bd_value value;
} position;

static void retain(bd_object* self) { ++((countdown*)self)->references; }

static void release(bd_object* self) {
  if (--((countdown*)self)->references == 0) free(self);
}

static void close_position(bd_cursor* self) { free(self); }

static bd_status next(bd_cursor* self, bd_value const** parts) {
  position* const at = (position*)self;
  if (at->count == 1) return BD_END;
  --at->count;
  *parts = &at->value;
  return BD_OK;
}

static bd_status open_position(bd_stream* self, bd_opening const* opening, bd_cursor** cursor) {
  (void)opening;
  position* const at = malloc(sizeof *at);
  if (at == NULL) return table->fail(BD_ERROR, "out of memory");
  *at = (position){{sizeof(bd_cursor), close_position, next},
                   ((countdown*)self)->start + 1,
                   {.data = &at->count, .device_type = BD_CPU, .dtype = part.dtype},
                   {.kind = BD_TENSOR, .as.tensor = &at->tensor}};
  *cursor = &at->cursor;
  return BD_OK;
}

static bd_status run(void* user, bd_call* call, void* prepared) {
  (void)user, (void)prepared;
  countdown* const made = malloc(sizeof *made);
  if (made == NULL) return table->fail(BD_ERROR, "out of memory");
  made->start = table->argument(call, "start")->as.integer;
  made->stream = (bd_stream){{retain, release},
                             sizeof(bd_stream),
                             made->start < 0 ? BD_LENGTH_ENDLESS : made->start,
                             1,
                             &part,
                             open_position};
  atomic_init(&made->references, 1);
  bd_value const value = {.kind = BD_STREAM, .as.object = &made->stream.object};
  bd_status const status = table->set_output(call, "counts", &value);
  release(&made->stream.object);
  return status;
}

static bd_status make_trial(void* user, bd_trial const* trial) {
  (void)user;
  bd_value const start = {.kind = BD_INTEGER, .as.integer = 3};
  return trial->index == 0 ? table->set_argument(trial->call, "start", &start) : BD_END;
}

static bd_status verify(void* user, bd_call* call) {
  (void)user;
  bd_stream const* const counts = (bd_stream const*)table->get_output(call, "counts")->as.object;
  return counts->length == 3 ? BD_OK : table->fail(BD_WRONG, "the length is start");
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  table = host;
  if (table->get_extension(BD_STREAMS_ID) == NULL ||
      table->get_extension("benchdock.streams.2") != NULL) {
    return table->fail(BD_ERROR, "the runtime must offer just the version that it has");
  }
  bd_slot const start = {sizeof start, "start", "the first count", BD_INTEGER};
  bd_slot const counts = {sizeof counts, "counts", "down to 1", BD_STREAM};
  bd_slot const* const slots[] = {&start, &counts};
  bd_op const op = {sizeof op, "from", "Counts down", slots,      1,     slots + 1,
                    1,         NULL,   NULL,          make_trial, verify};
  bd_impl const impl = {sizeof impl, "countdown.from", "reference", run};
  bd_status const status = table->add_op(plugin, &op);
  return status != BD_OK ? status : table->add_impl(plugin, &impl);
}
