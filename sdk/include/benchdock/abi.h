/* The C boundary between benchdock and its plugins. It compiles as C11, and as C++11 or later.
 *
 * The supervisor (the benchdock process) starts worker processes. In each, the worker runtime loads
 * plugins and serves them the functions of bd_host.
 *
 * A plugin holds one BENCHDOCK_PLUGIN_NOTE and defines benchdock_plugin_entry. It links no
 * benchdock library, and is never unloaded.
 *
 * Unless a comment says otherwise:
 *  - A struct that starts with `size` must have its own sizeof in that field, and only ever
 *    grows at its end. The other structs never change.
 *  - The worker runtime copies what a pointer argument refers to before it returns. `user` pointers
 *    belong to the plugin, and must stay valid for the life of the process.
 *  - A function or callback fails by returning what bd_host.fail returns. Nothing may unwind
 *    through the boundary.
 *  - One handle is used by one thread at a time. Different handles may be used at once.
 */
#ifndef BENCHDOCK_ABI_H
#define BENCHDOCK_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* benchdock runs a plugin that has the same major version, and the same or a lower minor
 * version. */
#define BENCHDOCK_ABI_MAJOR 1
#define BENCHDOCK_ABI_MINOR 1

typedef int32_t bd_status;
enum {
  BD_OK = 0,
  BD_ERROR = 1,   /* the operation failed */
  BD_SKIPPED = 2, /* the work does not apply here; this is not a failure */
  BD_WRONG = 3,   /* a check failed */
  BD_END = 4      /* a sequence has no more items; carries no message */
};

/* ---- Values ---- */

/* DLPack's type codes and device types. */
enum { BD_INT = 0, BD_UINT = 1, BD_FLOAT = 2, BD_BFLOAT = 4, BD_BOOL = 6 };
enum { BD_CPU = 1, BD_CUDA = 2 };

typedef struct bd_dtype {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes; /* 1 */
} bd_dtype;

/* A tensor, with the layout of DLPack's DLTensor. A tensor that a plugin passes must be compact and
 * in row-major order. A tensor from the worker runtime also has no strides and no byte offset. */
typedef struct bd_tensor {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  bd_dtype dtype;
  int64_t const* shape;
  int64_t const* strides;
  uint64_t byte_offset;
} bd_tensor;

/* The first member of a reference-counted value that an extension defines. Any thread may call
 * `retain` and `release`. */
typedef struct bd_object {
  void (*retain)(struct bd_object* self);
  void (*release)(struct bd_object* self);
} bd_object;

enum {
  BD_NONE = 0,
  BD_BOOLEAN = 1, /* in `integer` */
  BD_INTEGER = 2,
  BD_REAL = 3,
  BD_TEXT = 4,
  BD_TENSOR = 5,
  BD_LIST = 6,
  BD_STREAM = 7,  /* in `object`; see the streams extension */
  BD_FUNCTION = 8 /* in `object`; see the streams extension */
};

/* A tagged value, which does not own the memory that it points to. When the worker runtime copies a
 * value, it copies text, lists and shapes, and retains objects. It copies a tensor's elements only
 * where a comment says so. */
typedef struct bd_value {
  int32_t kind;
  int32_t reserved; /* 0 */
  int64_t count;    /* the number of items, for a list */
  union {
    int64_t integer;
    double real;
    char const* text; /* ends with a zero byte */
    bd_tensor const* tensor;
    struct bd_value const* items;
    bd_object* object;
  } as;
} bd_value;

/* ---- Handles, owned by the worker runtime ---- */

typedef struct bd_plugin bd_plugin;   /* valid during benchdock_plugin_entry */
typedef struct bd_state bd_state;     /* one instance; valid during the case's function */
typedef struct bd_call bd_call;       /* an op, an implementation, arguments and outputs */
typedef struct bd_fixture bd_fixture; /* valid while its `make` runs */

typedef bd_status (*bd_call_function)(void* user, bd_call* call);

/* ---- What a plugin registers ---- */

/* An op is named "plugin.op". A plugin may leave "plugin." out for its own ops. */

enum {
  BD_PARAM_VARIANTS = 1, /* the values do the same work, and are ranked against the first */
  BD_PARAM_OPEN = 2,     /* the value may be any text, not only one of `values` */
  BD_PARAM_PATH = 4      /* open text that names a file; made absolute from the manifest's folder */
};

typedef struct bd_param {
  size_t size;
  char const* name;
  char const* doc;
  uint32_t flags;
  bd_value values;  /* a list of booleans, integers, reals or text: what runs by default */
  bd_value others;  /* a list of text values that run only on request, or BD_NONE */
  bd_value minimum; /* a number, or BD_NONE */
  bd_value maximum;
} bd_param;

typedef struct bd_case {
  size_t size;
  char const* name; /* without the plugin's name */
  char const* doc;
  bd_param const* const* params;
  size_t param_count;
  /* An op whose implementations are the case's variants, as the parameter `impl`; or NULL. */
  char const* op;
  bd_status (*run)(void* user, bd_state* state);
  void* user;
  /* The parameter combinations that run by default. BD_NONE runs them all. Otherwise this is a list
   * of points, and each point is a list with one value for each of the leading parameters. */
  bd_value points;
  /* For a case that stands for another library's benchmarks: a list with that library's name for
   * each point. Builds are then matched by those names, not by ids. Otherwise BD_NONE. */
  bd_value point_names;
  bd_value tags; /* since version 1.1: a list of text, for --tag; or BD_NONE */
} bd_case;

enum {
  BD_SLOT_LIST = 1,
  BD_SLOT_OPTIONAL = 2,
  /* A list of tensors that usually holds just one. Nested lists of numbers are read as one tensor,
   * and `benchdock call` prints a list of one tensor as that tensor. Set BD_SLOT_LIST too. */
  BD_SLOT_TUPLE = 4
};

/* Declares an argument or an output of an op. The worker runtime converts what a caller gives: an
 * integer to a real, numbers and nested lists of numbers to a tensor, and one item to a list. A
 * `kind` of BD_NONE accepts any value. */
typedef struct bd_slot {
  size_t size;
  char const* name;
  char const* doc;
  int32_t kind;
  uint32_t flags;
  bd_value fallback; /* an argument's default, or BD_NONE */
} bd_slot;

/* One set of inputs to check an implementation on. */
typedef struct bd_trial {
  size_t size;
  int64_t index; /* from 0 */
  uint64_t seed; /* each index is tried with several seeds; shapes should not depend on the seed */
  bd_call* call; /* make_trial sets this call's arguments; the elements of tensors are copied */
  bd_call* like; /* the call being timed, so that a trial can match its types and sizes; or NULL */
} bd_trial;

/* Declares an op. The plugin must also add an implementation of it named "reference". */
typedef struct bd_op {
  size_t size;
  char const* name;
  char const* doc;
  bd_slot const* const* arguments;
  size_t argument_count;
  bd_slot const* const* outputs;
  size_t output_count;
  char const* default_impl;  /* NULL for "reference" */
  bd_call_function validate; /* untimed; rejects invalid arguments; may be NULL */
  bd_status (*make_trial)(void* user, bd_trial const* trial); /* BD_END after the last */
  bd_call_function verify; /* returns BD_WRONG unless the outputs are right for the arguments */
  void* user;
} bd_op;

/* An accelerator's functions, supplied by the plugin that links the accelerator's library. The
 * worker runtime uses them to move arguments and outputs, outside the timed part. Each function has
 * finished its work when it returns. */
typedef struct bd_device {
  size_t size;
  int32_t type;
  /* Selects the device and gives its stream, or returns BD_SKIPPED if there is no device. The
   * worker runtime calls this for each op call. */
  bd_status (*open)(void* user, int32_t id, void** stream);
  bd_status (*allocate)(void* user, size_t bytes, void** memory);
  void (*free)(void* user, void* memory);
  bd_status (*upload)(void* user, void* to, void const* from, size_t bytes);
  bd_status (*download)(void* user, void* to, void const* from, size_t bytes);
  bd_status (*fill)(void* user, void* memory, int32_t byte, size_t bytes);
  bd_status (*synchronize)(void* user);
  /* Runs the loop on next_slice, and reports the device's own times. `launch` queues one
   * iteration on the stream. */
  bd_status (*measure)(void* user, bd_state* state, bd_status (*launch)(void* work), void* work);
  void* user;
} bd_device;

typedef struct bd_impl {
  size_t size;
  char const* op;
  char const* name;
  /* Reads the arguments and writes the outputs. BD_SKIPPED declines these arguments. */
  bd_status (*run)(void* user, bd_call* call, void* prepared);
  /* Optional, untimed set-up, whose result is passed to `run` as `prepared`. It runs again when an
   * argument's type, shape, address or numeric value changes, but not when only a tensor's elements
   * change. */
  bd_status (*prepare)(void* user, bd_call* call, void** prepared);
  void (*release)(void* user, void* prepared);
  bd_device const* device; /* NULL for the CPU */
  void* user;
} bd_impl;

/* ---- What the worker runtime offers ---- */

enum { BD_CLOCK_WALL = 0, BD_CLOCK_GPU = 1, BD_CLOCK_MANUAL = 2 };
enum { BD_BETTER_LOWER = 0, BD_BETTER_HIGHER = 1 };

typedef struct bd_bytes {
  void const* data;
  size_t size;
} bd_bytes;

/* The worker runtime's function table. It is valid for the life of the process. */
typedef struct bd_host {
  size_t size;
  uint16_t abi_major;
  uint16_t abi_minor;

  /* Returns an extension's table of functions, or NULL if the id is unknown. */
  void const* (*get_extension)(char const* id);
  /* Stores the message for the calling thread, and returns `status`. */
  bd_status (*fail)(bd_status status, char const* message);
  /* Returns the calling thread's last message, which is valid until that thread's next failure. */
  char const* (*message)(void);

  /* These register what the plugin holds. If any of them fails, the whole plugin fails to load. */
  bd_status (*add_case)(bd_plugin* plugin, bd_case const* definition);
  bd_status (*add_op)(bd_plugin* plugin, bd_op const* definition);
  bd_status (*add_impl)(bd_plugin* plugin, bd_impl const* definition);
  /* Sets an option of the plugin: "doc" or "compiler" (text), or "reuse_workers" (true lets a
   * worker run many instances). "deterministic" names an op that the plugin has added, whose
   * implementations must each give the same bits for the same arguments. Unknown names are
   * ignored. */
  void (*set_plugin_option)(bd_plugin* plugin, char const* name, bd_value const* value);

  /* The functions from here to measure_call are for use inside a case. `parameter` and `setting`
   * return a value that lives as long as the state, or NULL for an unknown name. */
  bd_value const* (*parameter)(bd_state* state, char const* name);
  /* The settings are "seed", "threads" and "device" (integers), and "cache_dir", "data_dir" and
   * "gpu_cache" (text). */
  bd_value const* (*setting)(bd_state* state, char const* name);
  /* Sets an option of the instance. Unknown names are ignored. The options are:
   *   "items", "bytes"     numbers, for one iteration
   *   "flops"              the floating-point operations of one iteration
   *   "one_input"          true to time an op on the case's own input alone
   *   "memory"             the bytes that the case needs; BD_SKIPPED if less memory is free
   *   "concurrency"        the number of threads that each do every iteration
   *   "original_name"      text, for exports to the tool that the case comes from
   *   "cold_cache"         true to empty the CPU's caches before each iteration
   *   "count_allocations"  true to count allocations, in an extra, untimed worker
   *   "repeats_setup"      true if each slice repeats an untimed set-up, and uses report_time */
  bd_status (*set_option)(bd_state* state, char const* name, bd_value const* value);
  void (*set_counter)(bd_state* state, char const* name, double value);
  /* Records a fact about the hardware in use, such as "gpu.name", in the results file's context. */
  void (*set_context)(bd_state* state, char const* name, bd_value const* value);
  /* Sets the instance's final status. Any thread may call this, and the first call wins. */
  void (*conclude)(bd_state* state, bd_status status, char const* message);
  /* A slice is a run of iterations that are timed together. This ends the current slice, waits for
   * the next, and returns its number of iterations, or 0 after the last slice. The clock runs from
   * the return until the next call. */
  int64_t (*next_slice)(bd_state* state);
  void (*pause_clock)(bd_state* state);
  void (*resume_clock)(bd_state* state);
  /* Reports a time that replaces the wall clock's for this slice: adds `nanoseconds` for
   * `iterations` of the slice's iterations. Iterations that are never reported count as dropped. */
  void (*report_time)(bd_state* state, int32_t clock, double nanoseconds, int64_t iterations);
  /* Times an op call: runs the whole next_slice loop on the clock of the call's device, and
   * verifies the call's outputs by the op's rule before and after. */
  bd_status (*measure_call)(bd_state* state, bd_call* call);

  /* Opens a call of an op, and loads the op's plugin if needed. If `impl` is NULL, the call uses
   * the running instance's variant when the case's variants are this op's implementations, and
   * otherwise the op's default. A name with no dot is that of an op of the running case's plugin.
   */
  bd_status (*open_call)(char const* op, char const* impl, bd_call** call);
  void (*close_call)(bd_call* call);
  /* Sets an argument. A tensor's elements still belong to the caller, and must be valid whenever
   * the call runs. After changing them, set the argument again, so that they are validated and
   * reach the device. */
  bd_status (*set_argument)(bd_call* call, char const* name, bd_value const* value);
  /* Does the untimed steps ahead of a run. Optional: run_call does them itself when needed. */
  bd_status (*prepare_call)(bd_call* call);
  bd_status (*run_call)(bd_call* call);
  /* Returns an output, in the CPU's memory, or NULL on failure. The value is valid until the call
   * runs again or is closed. */
  bd_value const* (*get_output)(bd_call* call, char const* name);

  /* These read a call, from any callback. An optional argument that was left out is BD_NONE, and an
   * unknown name gives NULL. Only an implementation sees tensors in its device's memory. */
  bd_value const* (*argument)(bd_call* call, char const* name);
  int32_t (*call_threads)(bd_call* call);
  void* (*call_stream)(bd_call* call); /* NULL on the CPU */

  /* Allocates a tensor output, inside an implementation's `run`. If the output is a list, each use
   * appends one item. The memory belongs to the call, is aligned to 64 bytes, and is
   * uninitialised. */
  bd_status (*allocate_output)(bd_call* call, char const* name, bd_dtype dtype, int32_t ndim,
                               int64_t const* shape, bd_tensor const** tensor);
  /* Sets an output of any kind by copying the value, including the elements of tensors. */
  bd_status (*set_output)(bd_call* call, char const* name, bd_value const* value);

  /* Since version 1.1, for use inside a case. It sets a counter, and declares it as a metric, which
   * then gets a verdict. `better` is a BD_BETTER_ constant. `unit` is text such as "B", "ms" or
   * "frames/s", or NULL. The name of a built-in metric is an error, which ends the instance. */
  bd_status (*set_metric)(bd_state* state, char const* name, double value, int32_t better,
                          char const* unit);

  /* Since version 1.1, for use inside a case, outside its timed loop. `fixture` gives read-only
   * bytes, which are aligned for any type and last as long as the process. Of all the workers of
   * one command and one side that ask for a key, only the first calls `make`, on the calling
   * thread. `make` hands the bytes to write_fixture, in one piece or in several. A failure ends the
   * instance, and nothing of that fixture is kept. */
  bd_status (*fixture)(bd_state* state, char const* key,
                       bd_status (*make)(void* user, bd_fixture* fixture), void* user,
                       bd_bytes* view);
  bd_status (*write_fixture)(bd_fixture* fixture, void const* data, size_t size);
} bd_host;

/* ---- What a plugin defines ---- */

/* The plugin's entry point. It is called once, on the thread that loaded the plugin. */
__attribute__((visibility("default"))) bd_status benchdock_plugin_entry(bd_host const* host,
                                                                        bd_plugin* plugin);

enum { BD_NOTE_TYPE = 1, BD_NOTE_UNOPTIMISED = 1 };

/* An ELF note that identifies the plugin. The supervisor reads it without running any of the
 * plugin's code. */
typedef struct bd_note {
  uint32_t owner_size;
  uint32_t payload_size;
  uint32_t type;
  char owner[12];
  uint16_t abi_major;
  uint16_t abi_minor;
  uint32_t flags;
  char name[64];
  char version[64];
} bd_note;

#ifdef __OPTIMIZE__
#define BENCHDOCK_NOTE_FLAGS 0
#else
#define BENCHDOCK_NOTE_FLAGS BD_NOTE_UNOPTIMISED
#endif

/* Keeps clang's AddressSanitizer from adding padding to the note. */
#ifdef __clang__
#define BENCHDOCK_NOTE_UNPADDED __attribute__((no_sanitize("address")))
#else
#define BENCHDOCK_NOTE_UNPADDED
#endif

/* clang-format off */
#define BENCHDOCK_PLUGIN_NOTE(name, version)                                            \
  __attribute__((used, aligned(4), section(".note.benchdock"))) BENCHDOCK_NOTE_UNPADDED \
  static bd_note const benchdock_plugin_note = {                                        \
      sizeof "benchdock", sizeof(bd_note) - offsetof(bd_note, abi_major), BD_NOTE_TYPE, \
      "benchdock", BENCHDOCK_ABI_MAJOR, BENCHDOCK_ABI_MINOR, BENCHDOCK_NOTE_FLAGS,      \
      name, version}
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
