/* What count_allocations.c offers: two functions for the process that it is loaded into, and a page
 * that it shares with the worker that has started that process. */
#ifndef BENCHDOCK_HEAP_PAGE_H
#define BENCHDOCK_HEAP_PAGE_H

#include <stdint.h>

/* Holds the path of a file to map as a HeapPage. Without it, a process keeps its counts to itself.
 */
#define HEAP_PAGE_VARIABLE "BENCHDOCK_HEAP_PAGE"

struct HeapUse {
  int64_t allocations;
  int64_t bytes;
  /* The most that any one process has held since the last reading, beyond what it held then. */
  int64_t peak_bytes;
};

/* A reading that was taken when the program read its clock. */
struct HeapMark {
  int64_t time_ns;
  struct HeapUse use;
};

struct HeapTotals {
  struct HeapUse use;
  int64_t processes; /* those that have loaded the counter */
  int64_t is_blind;  /* in one of them, some blocks have passed it by */
};

enum { heap_marks_kept = 1 << 18 };

struct HeapPage {
  struct HeapTotals totals;
  int64_t mark_count;
  struct HeapMark marks[heap_marks_kept]; /* mark i is at i % heap_marks_kept */
};

/* The types of benchdock_read_heap and benchdock_mark_heap. Each takes a reading. */
typedef struct HeapTotals HeapReader(void); /* NOLINT(modernize-use-using) */
typedef void HeapMarker(int64_t time_ns);   /* NOLINT(modernize-use-using) */

#endif
