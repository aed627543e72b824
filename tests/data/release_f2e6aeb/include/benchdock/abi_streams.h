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

/* Pass this id to bd_host.get_extension to get a bd_streams. A breaking change gets a new id. */
#define BD_STREAMS_ID "benchdock.streams.1"

enum { BD_LENGTH_ENDLESS = -1, BD_LENGTH_UNKNOWN = -2 };
enum { BD_AXIS_VARIES = -1 };

/* The type of one part of a stream's elements. An element is one or more tensors, called its parts.
 * Every tensor in this extension is in the CPU's memory, is compact, and has no strides and no byte
 * offset. */
typedef struct bd_part {
  char const* name; /* may be NULL */
  bd_dtype dtype;
  int32_t ndim;
  int64_t const* shape; /* lengths, or BD_AXIS_VARIES */
} bd_part;

enum { BD_OPEN_OPTIMIZE = 1 /* the stream may fuse its stages and work in blocks */ };

typedef struct bd_opening {
  size_t size;
  uint64_t pass; /* a stream that draws random numbers draws different numbers in each pass */
  uint32_t flags;
} bd_opening;

/* A position in a stream, for one thread at a time. A cursor may outlive the stream reference that
 * opened it. After an error it can only be closed. Every member after `next` may be NULL. */
typedef struct bd_cursor {
  size_t size;
  /* Stops the cursor's threads, and frees the cursor. */
  void (*close)(struct bd_cursor* self);
  /* Reads the next element: points `parts` to one BD_TENSOR for each part, valid until the cursor
   * is next used. After the last element, every call returns BD_END. */
  bd_status (*next)(struct bd_cursor* self, bd_value const** parts);
  /* Reads `wanted` elements at once, if no axis of the stream varies. The caller gives one buffer
   * (a column) for each part, and the values of that part are packed into it. `written` is less
   * than `wanted` only at the end of the stream, which returns BD_OK, or after an error. */
  bd_status (*next_block)(struct bd_cursor* self, void* const* columns, int64_t wanted,
                          int64_t* written);
  /* Saves the position: points `checkpoint` to bytes that are valid until the cursor is next
   * used. */
  bd_status (*save)(struct bd_cursor* self, void const** checkpoint, size_t* bytes);
  /* Moves to a saved position, in any process. The cursor must not have been read yet, and must
   * have been opened with the same `pass` as the cursor that was saved. */
  bd_status (*restore)(struct bd_cursor* self, void const* checkpoint, size_t bytes);
  /* Reads a counter of the cursor, such as "chosen_branch". Returns BD_END if there is no counter
   * of that name. */
  bd_status (*counter)(struct bd_cursor* self, char const* name, double* value);
} bd_cursor;

/* A source of elements. It never changes, and may be opened from any thread. */
typedef struct bd_stream {
  bd_object object;
  size_t size;
  int64_t length; /* a count or a BD_LENGTH_ constant; only BD_END says that a cursor has ended */
  int64_t part_count;
  bd_part const* parts;
  bd_status (*open)(struct bd_stream* self, bd_opening const* opening, bd_cursor** cursor);
} bd_stream;

/* Receives a function's results. They are valid only until the receiver returns, so it must copy or
 * retain what it needs. */
typedef bd_status (*bd_receiver)(void* user, bd_value const* results, int64_t count);

/* A function whose arguments and results are tensors and streams. It may be called from several
 * threads at once. */
typedef struct bd_function {
  bd_object object;
  size_t size;
  /* Either fails, or calls `receive` once on this thread and returns the receiver's status. */
  bd_status (*call)(struct bd_function* self, bd_value const* arguments, int64_t count,
                    bd_receiver receive, void* user);
} bd_function;

/* The worker runtime's table for this extension. The caller must release the objects that it
 * gets. */
typedef struct bd_streams {
  size_t size;
  /* Copies these BD_TENSORs, and makes a stream of their slices along the first axis. Each element
   * has one part for each tensor. */
  bd_status (*slice)(bd_value const* tensors, int64_t count, bd_stream** stream);
  /* Wraps an op as a function, which takes the op's arguments and returns its outputs in their
   * declared order. */
  bd_status (*op_function)(char const* op, bd_function** function);
} bd_streams;

#ifdef __cplusplus
}
#endif

#endif
