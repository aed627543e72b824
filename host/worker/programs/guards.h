/* Guards a process against the two harms of taking turns, by standing in for functions of the C
 * library. The clock agent and benchdock-worker contain this code, and a loader's program gets it
 * from guards.so. The functions are null where a sanitizer's runtime has the calls to itself. */
#ifndef BENCHDOCK_GUARDS_H
#define BENCHDOCK_GUARDS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Linux makes a few system calls fail with EINTR when their process is stopped and continued, even
 * if it handles no signal; signal(7) lists them. From now on, such a call is made again if it was
 * benchdock that stopped the process. `*stop_count` is odd while benchdock may have done so, and
 * has changed afterwards if it did. */
__attribute__((weak, visibility("default"))) void benchdock_restart_calls(
    int64_t volatile* stop_count);

/* Sets `*has_collided` to 1 when this process writes a file, or binds a port, that another live one
 * has, as two builds of one benchmark do. `common_file` is its own opening of a file that all have
 * open. Its earlier claims are given up, and with a null pointer no more are made. */
__attribute__((weak, visibility("default"))) void benchdock_watch_claims(
    int common_file, int64_t volatile* has_collided);

#ifdef __cplusplus
}
#endif

#endif
