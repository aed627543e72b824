/* A library that is preloaded into a program, and stands in for clock_gettime there.
 *
 * It tells the worker when the program's timer runs, so that a set-up need not take turns. While
 * the timer runs, it takes the time for which the program was stopped off the timer's clock, or
 * the program would think that a few iterations had taken long enough.
 *
 * If the counter of allocations is loaded too, each reading that may be the timer's leaves a mark.
 */
/* clang-format off */
#include "interposing.h"
/* clang-format on */

#include <errno.h>
#include <fcntl.h>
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
#include "guards.h"
#include "heap_page.h"

enum { billion = 1000000000, hurried_step_ns = 1000, no_clock = -1 };
/* Two readings that are closer than this have no wait between them that matters. */
enum { min_wait_ns = 20000 };

static int (*read_clock)(clockid_t, struct timespec*);
static HeapMarker* mark_heap;
/* Only the main thread has the page, as that is where benchmark libraries keep their timer. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct ClockPage volatile* page;
static clockid_t last_wall_clock = no_clock; /* if the latest reading was of one */
static clockid_t timer_clock = CLOCK_MONOTONIC;
static int64_t stopped_before_ns; /* the part of stopped_ns from before the timer started */
static int64_t last_real_ns;
static int64_t ahead_ns;

static int64_t real_ns(clockid_t clock) {
  struct timespec time;
  read_clock(clock, &time);
  return time.tv_sec * billion + time.tv_nsec;
}

/* Returns the real time, and gives the page's `stopped_ns` as it was at that moment. */
static int64_t real_ns_with(clockid_t clock, int64_t* stopped) {
  int64_t now = 0;
  do {
    *stopped = page->stopped_ns;
    now = real_ns(clock);
  } while (*stopped != page->stopped_ns);
  return now;
}

static int64_t unstopped_ns(void) {
  int64_t stopped = 0;
  int64_t const now = real_ns_with(CLOCK_MONOTONIC, &stopped);
  return now - stopped;
}

/* Returns a time that advances only while this thread runs. The CPU clock is slow to read, so it is
 * read only when the thread may have waited. */
static int64_t running_ns(void) {
  static int64_t edges;     /* tells one run of the timer from the next */
  static int64_t origin_ns; /* the time when the CPU clock was 0 */
  static int64_t last_ns;
  int64_t now = real_ns(CLOCK_MONOTONIC);
  int64_t time = last_ns + (now - last_real_ns);
  if (edges != page->edges || now - last_real_ns >= min_wait_ns) {
    int64_t const cpu = real_ns(CLOCK_THREAD_CPUTIME_ID);
    if (edges != page->edges) origin_ns = now - cpu;
    time = edges != page->edges || origin_ns + cpu > last_ns ? origin_ns + cpu : last_ns;
    edges = page->edges;
    now = real_ns(CLOCK_MONOTONIC);
  }
  last_real_ns = now;
  return last_ns = time;
}

static int64_t adjusted_ns(clockid_t clock) {
  if (page->edges % 2 == 1 && clock != timer_clock) return real_ns(clock);
  if (page->edges % 2 == 1 && page->hides_waiting) return running_ns();
  int64_t stopped = 0;
  int64_t const now = real_ns_with(clock, &stopped);
  if (page->edges % 2 == 1) return now - (stopped - stopped_before_ns);
  stopped_before_ns = stopped;
  if (!page->hurries || clock != CLOCK_MONOTONIC) return now;
  if (now - last_real_ns < hurried_step_ns) ahead_ns += hurried_step_ns - (now - last_real_ns);
  last_real_ns = now;
  return now + ahead_ns;
}

static void pass_edge(void) {
  timer_clock = last_wall_clock;
  if (++page->edges % 2 == 0 || !page->stops_at_timer) return;
  page->stops_at_timer = 0;
  /* The worker may stop the program at the same moment, and that time must not be hidden twice. */
  int64_t const before = unstopped_ns();
  raise(SIGSTOP);
  stopped_before_ns -= unstopped_ns() - before;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int clock_gettime(clockid_t clock, struct timespec* time) {
  /* Another library's constructor may run before this one's. */
  if (read_clock == NULL) return (int)syscall(SYS_clock_gettime, clock, time);
  if (page == NULL) return read_clock(clock, time);
  if (clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME) {
    int64_t const now = adjusted_ns(clock);
    *time = (struct timespec){now / billion, now % billion};
    last_wall_clock = clock;
    if (mark_heap != NULL && !page->finds_edges) mark_heap(now);
    return 0;
  }
  if (clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_PROCESS_CPUTIME_ID)
    return read_clock(clock, time);
  int const is_edge = last_wall_clock != no_clock && page->finds_edges;
  if (is_edge) pass_edge();
  last_wall_clock = no_clock;
  int const outcome = read_clock(clock, time);
  if (is_edge && mark_heap != NULL) mark_heap(time->tv_sec * billion + time->tv_nsec);
  return outcome;
}

/* Some libraries start the program again without address randomisation. Every process would then
 * have the same luck with its addresses, and that luck would look like faster code. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int personality(unsigned long persona) {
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
  unsigned seed = (unsigned)real_ns(CLOCK_MONOTONIC);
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
  fcntl(clock_agent_descriptor, F_SETFD, FD_CLOEXEC);
  *(void**)&mark_heap = dlsym(RTLD_DEFAULT, "benchdock_mark_heap");
  hide_from_children();
  shift_heap();
  pthread_atfork(NULL, NULL, detach);
  page = shared;
  benchdock_restart_calls(&page->stop_count);
  benchdock_watch_claims(clock_agent_descriptor, &page->has_collided);
  page->is_attached = 1;
}
