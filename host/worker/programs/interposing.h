/* What the files share that stand in for functions of the C library. Include it first. */
#ifndef BENCHDOCK_INTERPOSING_H
#define BENCHDOCK_INTERPOSING_H

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#undef _FORTIFY_SOURCE /* It would define some of the functions inline. */
#define _GNU_SOURCE
/* NOLINTEND(bugprone-reserved-identifier) */

#include <dlfcn.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

/* Declares `next`, which is the function that `name` stands in for. */
#define FIND_NEXT(name)          \
  static __typeof__(name)* next; \
  if (next == NULL) *(void**)&next = dlsym(RTLD_NEXT, #name)

#endif
