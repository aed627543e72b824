/* Linux makes a few system calls fail with EINTR when their process is stopped and continued, even
 * if it handles no signal; signal(7) lists them. Few programs expect that. So restarted_calls.c
 * stands in for those calls, and makes them again if it was benchdock that stopped the process. */
#ifndef BENCHDOCK_RESTARTED_CALLS_H
#define BENCHDOCK_RESTARTED_CALLS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Points to a number that is odd while benchdock may have stopped the process, and that has changed
 * afterwards if it did. While this is null, no call is made again. */
extern int64_t volatile* benchdock_stop_count;

#ifdef __cplusplus
}
#endif

#endif
