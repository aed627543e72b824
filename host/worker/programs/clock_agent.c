/* A library that is preloaded into a program, and stands in for clock_gettime there.
 *
 * It tells the worker when the program's timer runs, so that a set-up need not take turns. While
 * the timer runs, it takes the time for which the program was stopped off the monotonic clock, or
 * the program would think that a few iterations had taken long enough. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "clock_page.h"

enum { billion = 1000000000, hurried_step_ns = 1000 };

static int (*read_clock)(clockid_t, struct timespec*);
/* Only the main thread has the page, as that is where benchmark libraries keep their timer. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct ClockPage volatile* page;
static int last_was_monotonic;
static int64_t stopped_before_ns; /* the part of stopped_ns from before the timer started */
static int64_t last_real_ns;
static int64_t ahead_ns;

static int64_t real_ns(void) {
  struct timespec time;
  read_clock(CLOCK_MONOTONIC, &time);
  return time.tv_sec * billion + time.tv_nsec;
}

/* Returns the real time, and gives the page's `stopped_ns` as it was at that moment. */
static int64_t real_ns_with(int64_t* stopped) {
  int64_t now = 0;
  do {
    *stopped = page->stopped_ns;
    now = real_ns();
  } while (*stopped != page->stopped_ns);
  return now;
}

static int64_t unstopped_ns(void) {
  int64_t stopped = 0;
  int64_t const now = real_ns_with(&stopped);
  return now - stopped;
}

static int64_t adjusted_ns(void) {
  int64_t stopped = 0;
  int64_t const now = real_ns_with(&stopped);
  if (page->edges % 2 == 1) return now - (stopped - stopped_before_ns);
  stopped_before_ns = stopped;
  if (!page->hurries) return now;
  if (now - last_real_ns < hurried_step_ns) ahead_ns += hurried_step_ns - (now - last_real_ns);
  last_real_ns = now;
  return now + ahead_ns;
}

static void pass_edge(void) {
  if (++page->edges % 2 == 0 || !page->stops_at_timer) return;
  page->stops_at_timer = 0;
  /* The worker may stop the program at the same moment, and that time must not be hidden twice. */
  int64_t const before = unstopped_ns();
  raise(SIGSTOP);
  stopped_before_ns -= unstopped_ns() - before;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec* time) {
  /* Another library's constructor may run before this one's. */
  if (read_clock == NULL) return (int)syscall(SYS_clock_gettime, clock, time);
  if (page == NULL) return read_clock(clock, time);
  if (clock == CLOCK_MONOTONIC) {
    int64_t const now = adjusted_ns();
    *time = (struct timespec){now / billion, now % billion};
    last_was_monotonic = 1;
    return 0;
  }
  if (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) {
    if (last_was_monotonic && page->finds_edges) pass_edge();
    last_was_monotonic = 0;
  }
  return read_clock(clock, time);
}

/* Some libraries start the program again without address randomisation. Every process would then
 * have the same luck with its addresses, and that luck would look like faster code. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int personality(unsigned long persona) {
  if (page != NULL && persona != 0xffffffff && (persona & ADDR_NO_RANDOMIZE) != 0) {
    errno = EPERM;
    return -1;
  }
  return (int)syscall(SYS_personality, persona);
}

static void detach(void) { page = NULL; }

/* Takes this library, which comes first, out of the LD_PRELOAD that the program's children get. */
static void hide_from_children(void) {
  char const* const list = getenv("LD_PRELOAD");
  char const* const others = list != NULL ? strchr(list, ':') : NULL;
  if (others != NULL) {
    setenv("LD_PRELOAD", others + 1, 1);
  } else {
    unsetenv("LD_PRELOAD");
  }
}

/* As in a worker, blocks of random size give the heap other offsets in each process. */
static void shift_heap(void) {
  static void* volatile blocks[8]; /* Never freed. */
  unsigned seed = (unsigned)real_ns();
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; ++i)
    blocks[i] = malloc(16 + rand_r(&seed) % 4096);
}

__attribute__((constructor)) static void attach(void) {
  *(void**)&read_clock = dlsym(RTLD_NEXT, "clock_gettime");
  char const* const worker = getenv(CLOCK_PAGE_VARIABLE);
  if (worker == NULL || strtol(worker, NULL, 10) != getppid()) return;
  void* const shared =
      mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, clock_page_descriptor, 0);
  if (shared == MAP_FAILED) return;
  close(clock_page_descriptor);
  close(clock_agent_descriptor);
  hide_from_children();
  shift_heap();
  pthread_atfork(NULL, NULL, detach);
  page = shared;
  page->is_attached = 1;
}
