/* The streams extension of the C boundary: streams and functions as values.
 *
 * Whoever makes a stream or a function fills in its struct, so any plugin can use those of any
 * other. A bd_value of kind BD_STREAM or BD_FUNCTION points to the struct's `object`. The rules at
 * the top of abi.h hold, but nothing is copied: each comment says how long memory stays valid.
 */
#ifndef BENCHDOCK_ABI_STREAMS_H
#define BENCHDOCK_ABI_STREAMS_H

#include <benchdock/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For bd_host.get_extension, which gives a bd_streams. A change that breaks gets a new id. */
#define BD_STREAMS_ID "benchdock.streams.1"

enum { BD_LENGTH_ENDLESS = -1, BD_LENGTH_UNKNOWN = -2 };
enum { BD_AXIS_VARIES = -1 };

/* An element is one or more tensors, its parts. Here every tensor is in the CPU's memory, compact,
 * and has no strides and no byte offset. */
typedef struct bd_part {
  char const* name; /* may be NULL */
  bd_dtype dtype;
  int32_t ndim;
  int64_t const* shape; /* lengths, or BD_AXIS_VARIES */
} bd_part;

enum { BD_OPEN_OPTIMIZE = 1 /* the stream may fuse its stages and work in blocks */ };

typedef struct bd_opening {
  size_t size;
  uint64_t pass; /* a stream that draws random numbers draws other ones in each pass */
  uint32_t flags;
} bd_opening;

/* A position in a stream, for one thread at a time. It may outlive the reference that opened it.
 * After an error it can only be closed. Every member after `next` may be NULL. */
typedef struct bd_cursor {
  size_t size;
  /* Stops its threads, and frees it. */
  void (*close)(struct bd_cursor* self);
  /* Points to one BD_TENSOR for each part, valid until the cursor is next used. After the last
   * element, BD_END every time. */
  bd_status (*next)(struct bd_cursor* self, bd_value const** parts);
  /* Only where no axis varies. Writes `wanted` elements, each part after the last in the caller's
   * column for it. `written` is less only at the end, which is BD_OK, or with an error. */
  bd_status (*next_block)(struct bd_cursor* self, void* const* columns, int64_t wanted,
                          int64_t* written);
  /* Points to a checkpoint, valid until the cursor is next used. */
  bd_status (*save)(struct bd_cursor* self, void const** checkpoint, size_t* bytes);
  /* Only before anything is read, in the pass that was saved; any process will do. */
  bd_status (*restore)(struct bd_cursor* self, void const* checkpoint, size_t bytes);
  /* A figure that the cursor keeps, such as "chosen_branch"; BD_END if it has no such one. */
  bd_status (*counter)(struct bd_cursor* self, char const* name, double* value);
} bd_cursor;

/* A source of elements. It never changes, and may be opened from any thread. */
typedef struct bd_stream {
  bd_object object;
  size_t size;
  int64_t length; /* a count or a BD_LENGTH_; only BD_END says that a cursor has ended */
  int64_t part_count;
  bd_part const* parts;
  bd_status (*open)(struct bd_stream* self, bd_opening const* opening, bd_cursor** cursor);
} bd_stream;

/* Takes a function's results, which are valid only until it returns: it copies or retains them. */
typedef bd_status (*bd_receiver)(void* user, bd_value const* results, int64_t count);

/* From tensors and streams to tensors and streams. It may be called from several threads at once.
 */
typedef struct bd_function {
  bd_object object;
  size_t size;
  /* Fails, or calls `receive` once on this thread and returns its status. */
  bd_status (*call)(struct bd_function* self, bd_value const* arguments, int64_t count,
                    bd_receiver receive, void* user);
} bd_function;

/* What the host offers. The caller releases what it is given. */
typedef struct bd_streams {
  size_t size;
  /* The slices of a copy of these BD_TENSORs along their first axis, one part for each. */
  bd_status (*slice)(bd_value const* tensors, int64_t count, bd_stream** stream);
  /* An op as a function: its arguments and its outputs in their declared order. */
  bd_status (*op_function)(char const* op, bd_function** function);
} bd_streams;

#ifdef __cplusplus
}
#endif

#endif
