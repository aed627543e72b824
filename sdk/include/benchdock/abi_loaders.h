/* The loaders extension of the C boundary: another language's interpreter serves as the worker, so
 * that plugins can be written in that language. It also lets any program call ops in its own
 * process.
 *
 * Such a program opens PREFIX/lib/benchdock/in_process.so, which is the worker runtime as a
 * library, and calls benchdock_get_host. docs/reference/abi.md says how the supervisor learns of a
 * loader. The rules at the top of abi.h hold.
 */
#ifndef BENCHDOCK_ABI_LOADERS_H
#define BENCHDOCK_ABI_LOADERS_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pass this id to bd_host.get_extension to get a bd_loaders. A breaking change gets a new id. */
#define BD_LOADERS_ID "benchdock.loaders.1"

/* The type of the function of that name, which in_process.so exports. */
typedef bd_host const* bd_get_host(void);
#define BD_GET_HOST "benchdock_get_host"

typedef struct bd_loader {
  size_t size;
  char const* suffix; /* of the files that it loads, such as ".py" */
  /* Does for the plugin `name` in that file what benchdock_plugin_entry does for a native one. */
  bd_status (*load)(void* user, char const* path, char const* name, bd_plugin* plugin);
  void* user;
} bd_loader;

typedef struct bd_loaders {
  size_t size;

  bd_status (*add_loader)(bd_loader const* loader);
  /* Serves the supervisor until it has no more jobs, and returns the exit code. The arguments are
   * those that the process was started with, after its name. */
  int32_t (*serve)(char const* const* arguments, size_t count);
  /* Records a source or a library of the user's that this process has loaded. The supervisor then
   * knows which side it came from, and notices if it changes during the run. */
  bd_status (*note_file)(char const* path);

  /* These two are for a process that is no worker. `find` gives the file of a plugin; that text
   * must stay valid until the same thread calls `find` again. */
  void (*set_finder)(bd_status (*find)(void* user, char const* name, char const** path),
                     void* user);
  bd_status (*load_plugin)(char const* name);

  /* Fills in the name, kind and flags of one of the op's arguments or outputs. Returns BD_END past
   * the last. The name lives as long as the process. */
  bd_status (*describe_slot)(bd_call* call, int32_t is_output, size_t index, bd_slot* slot);
  /* Sets how many threads the call may use; 0 is the default. */
  void (*set_threads)(bd_call* call, int32_t threads);
  /* Like bd_host.set_output, but does not copy the elements of tensors. It takes over one reference
   * to `owner`, which keeps them valid, even if it fails. */
  bd_status (*lend_output)(bd_call* call, char const* name, bd_value const* value,
                           bd_object* owner);
  /* Reads up to `take` elements of an output that is a stream, or all if `take` is negative. Calls
   * `visit` for each part of the stream, with a value that is valid only during that call. */
  bd_status (*drain_output)(bd_call* call, char const* name, int64_t take,
                            bd_status (*visit)(void* user, char const* part, bd_value const* value),
                            void* user);
} bd_loaders;

#ifdef __cplusplus
}
#endif

#endif
