/* The C boundary between the benchdock host and its plugins. C11, and C++11 or later.
 *
 * A plugin holds one BENCHDOCK_PLUGIN_NOTE and defines benchdock_plugin_entry. It links no
 * benchdock library, and is never unloaded.
 *
 * Unless a comment says otherwise:
 *  - A struct that starts with `size` is given sizeof itself there, and only ever grows at its
 *    end. The other structs never change.
 *  - The host copies what a pointer argument refers to before it returns. `user` pointers are the
 *    plugin's, and must stay valid for the life of the process.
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

/* A host runs the plugins of its own major version whose minor version is not above its own. */
#define BENCHDOCK_ABI_MAJOR 1
#define BENCHDOCK_ABI_MINOR 0

typedef int32_t bd_status;
enum {
  BD_OK = 0,
  BD_ERROR = 1,   /* it could not be done */
  BD_SKIPPED = 2, /* it does not apply here, which is no failure */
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

/* Has the layout of DLTensor. A caller's tensor must be compact and in row-major order. What the
 * host hands out also has no strides and no byte offset. */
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

/* The start of a value that an extension defines. Its count may be changed from any thread. */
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
  BD_FUNCTION = 8 /* likewise */
};

/* Refers to memory that it does not own. To copy a value, the host copies text, lists and shapes,
 * and retains objects; it copies a tensor's elements only where a comment says so. */
typedef struct bd_value {
  int32_t kind;
  int32_t reserved; /* 0 */
  int64_t count;    /* the items of a list */
  union {
    int64_t integer;
    double real;
    char const* text; /* ends with a zero byte */
    bd_tensor const* tensor;
    struct bd_value const* items;
    bd_object* object;
  } as;
} bd_value;

/* ---- Handles, owned by the host ---- */

typedef struct bd_plugin bd_plugin; /* valid during benchdock_plugin_entry */
typedef struct bd_state bd_state;   /* one instance; valid during the case's function */
typedef struct bd_call bd_call;     /* an op, an implementation, arguments and outputs */

typedef bd_status (*bd_call_function)(void* user, bd_call* call);

/* ---- What a plugin registers ---- */

enum {
  BD_PARAM_VARIANTS = 1, /* its values do the same work, and are ranked against the first */
  BD_PARAM_OPEN = 2,     /* text that may be any, not only one of `values` */
  BD_PARAM_PATH = 4      /* open text that names a file; made absolute from the manifest's folder */
};

typedef struct bd_param {
  size_t size;
  char const* name;
  char const* doc;
  uint32_t flags;
  bd_value values;  /* a list of booleans, integers, reals or text: what runs by default */
  bd_value others;  /* a list of further text that may be asked for, or BD_NONE */
  bd_value minimum; /* a number, or BD_NONE */
  bd_value maximum;
} bd_param;

typedef struct bd_case {
  size_t size;
  char const* name; /* without the plugin's */
  char const* doc;
  bd_param const* const* params;
  size_t param_count;
  char const* op; /* an op whose implementations are the variants, as `impl`; or NULL */
  bd_status (*run)(void* user, bd_state* state);
  void* user;
  /* BD_NONE to run every combination of values by default. Or a list of those to run, each a list
   * with one of the values of each of the first parameters. */
  bd_value points;
} bd_case;

enum {
  BD_SLOT_LIST = 1,
  BD_SLOT_OPTIONAL = 2,
  /* A list of tensors that is mostly one: nested lists of numbers are taken as one tensor, and
   * `benchdock call` shows a list of one as that tensor. Comes with BD_SLOT_LIST. */
  BD_SLOT_TUPLE = 4
};

/* An argument or an output. The host converts what a caller gives: an integer to a real, numbers
 * and nested lists of them to a tensor, one item to a list. BD_NONE as `kind` takes anything. */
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
  uint64_t seed; /* each index is tried with several seeds, which should leave its shapes alone */
  bd_call* call; /* to be given its arguments; the host copies the elements of its tensors */
  bd_call* like; /* the call that is timed, whose types and sizes deserve a trial; or NULL */
} bd_trial;

/* The plugin also adds an implementation named "reference". */
typedef struct bd_op {
  size_t size;
  char const* name; /* without the plugin's */
  char const* doc;
  bd_slot const* const* arguments;
  size_t argument_count;
  bd_slot const* const* outputs;
  size_t output_count;
  char const* default_impl;  /* NULL for "reference" */
  bd_call_function validate; /* untimed; refuses what no implementation should see. May be NULL */
  bd_status (*make_trial)(void* user, bd_trial const* trial); /* BD_END after the last */
  bd_call_function verify; /* BD_WRONG unless the outputs are right for the arguments */
  void* user;
} bd_op;

/* An accelerator, as the plugin that has its runtime presents it. The host moves arguments and
 * outputs with these, outside the timed part. Each has finished its work when it returns. */
typedef struct bd_device {
  size_t size;
  int32_t type;
  /* Selects the device and gives its stream; BD_SKIPPED if there is none. Called for each call. */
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
  char const* op; /* in full: "plugin.op" */
  char const* name;
  /* Reads the arguments and writes the outputs. BD_SKIPPED declines these arguments. */
  bd_status (*run)(void* user, bd_call* call, void* prepared);
  /* Untimed, and may be NULL. Runs again when an argument's type, shape, address or number
   * changes, but not when only a tensor's elements do. */
  bd_status (*prepare)(void* user, bd_call* call, void** prepared);
  void (*release)(void* user, void* prepared);
  bd_device const* device; /* NULL for the CPU */
  void* user;
} bd_impl;

/* ---- What the host offers ---- */

enum { BD_CLOCK_WALL = 0, BD_CLOCK_GPU = 1, BD_CLOCK_MANUAL = 2 };

/* Valid for the life of the process. */
typedef struct bd_host {
  size_t size;
  uint16_t abi_major;
  uint16_t abi_minor;

  /* A further table of functions, or NULL if this host does not know the id. */
  void const* (*get_extension)(char const* id);
  /* Keeps the message for the calling thread, and returns `status`. */
  bd_status (*fail)(bd_status status, char const* message);
  /* The calling thread's last message; valid until its next failure. */
  char const* (*message)(void);

  /* Registering. The first failure also fails the plugin. */
  bd_status (*add_case)(bd_plugin* plugin, bd_case const* definition);
  bd_status (*add_op)(bd_plugin* plugin, bd_op const* definition);
  bd_status (*add_impl)(bd_plugin* plugin, bd_impl const* definition);
  /* Known: "doc" and "compiler" (text), and "reuse_workers" (true lets a worker run many
   * instances). A host ignores what it does not know. */
  void (*set_plugin_option)(bd_plugin* plugin, char const* name, bd_value const* value);

  /* Inside a case. Values live as long as the state; an unknown name gives NULL. */
  bd_value const* (*parameter)(bd_state* state, char const* name);
  /* "seed", "threads" and "device" (integers), and "cache_dir" and "gpu_cache" (text). */
  bd_value const* (*setting)(bd_state* state, char const* name);
  /* A host ignores what it does not know. Known:
   *   "items", "bytes"     numbers, for one iteration
   *   "memory"             the bytes that the case needs; BD_SKIPPED if there are fewer
   *   "concurrency"        the number of threads that each do every iteration
   *   "original_name"      text, for exports to the tool that the case comes from
   *   "cold_cache"         true to empty the CPU's caches before each iteration
   *   "count_allocations"  true to count them, in one more worker
   *   "repeats_setup"      true if each slice repeats an untimed set-up, and uses report_time */
  bd_status (*set_option)(bd_state* state, char const* name, bd_value const* value);
  void (*set_counter)(bd_state* state, char const* name, double value);
  /* A fact about the hardware in use, such as "gpu.name", for the results file's context. */
  void (*set_context)(bd_state* state, char const* name, bd_value const* value);
  /* Settles the instance's status, from any thread. The first call wins. */
  void (*conclude)(bd_state* state, bd_status status, char const* message);
  /* Ends the slice, waits for the next, and returns its count of iterations; 0 after the last.
   * The clock runs from its return to the next call. */
  int64_t (*next_slice)(bd_state* state);
  void (*pause_clock)(bd_state* state);
  void (*resume_clock)(bd_state* state);
  /* Replaces the wall clock for this slice: adds `nanoseconds` for `iterations` of it. Iterations
   * that are not reported are counted as dropped. */
  void (*report_time)(bd_state* state, int32_t clock, double nanoseconds, int64_t iterations);
  /* The whole loop on next_slice for an op call, on its device's clock, with the op's check of
   * this very call before and after. */
  bd_status (*measure_call)(bd_state* state, bd_call* call);

  /* Calling an op; its plugin is loaded if need be. With `impl` NULL, the implementation is the
   * running instance's if its variants are this op's, and otherwise the op's default. */
  bd_status (*open_call)(char const* op, char const* impl, bd_call** call);
  void (*close_call)(bd_call* call);
  /* A tensor's elements stay the caller's, and must be valid whenever the call runs. After
   * changing them, set the argument again, so that they are validated and reach the device. */
  bd_status (*set_argument)(bd_call* call, char const* name, bd_value const* value);
  /* The untimed steps. run_call does them when they are due. */
  bd_status (*prepare_call)(bd_call* call);
  bd_status (*run_call)(bd_call* call);
  /* In the CPU's memory; valid until the call runs again or is closed. NULL on failure. */
  bd_value const* (*get_output)(bd_call* call, char const* name);

  /* Reading a call, in any callback. An optional argument that was left out is BD_NONE, and an
   * unknown name gives NULL. Only an implementation sees tensors on its device. */
  bd_value const* (*argument)(bd_call* call, char const* name);
  int32_t (*call_threads)(bd_call* call);
  void* (*call_stream)(bd_call* call); /* NULL on the CPU */

  /* Inside an implementation's run. An output that is a list gains an item with each call.
   * The memory is the call's, is aligned to 64 bytes, and holds anything. */
  bd_status (*allocate_output)(bd_call* call, char const* name, bd_dtype dtype, int32_t ndim,
                               int64_t const* shape, bd_tensor const** tensor);
  /* For the other kinds. It copies the elements of tensors too. */
  bd_status (*set_output)(bd_call* call, char const* name, bd_value const* value);
} bd_host;

/* ---- What a plugin defines ---- */

/* Called once, on the thread that loaded the plugin. */
__attribute__((visibility("default"))) bd_status benchdock_plugin_entry(bd_host const* host,
                                                                        bd_plugin* plugin);

enum { BD_NOTE_TYPE = 1, BD_NOTE_UNOPTIMISED = 1 };

/* An ELF note, which the host reads without running any of the plugin's code. */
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

/* clang's AddressSanitizer would pad the note. */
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
