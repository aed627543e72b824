/* The page of memory that a worker shares with the clock agent in its program. */
#ifndef BENCHDOCK_CLOCK_PAGE_H
#define BENCHDOCK_CLOCK_PAGE_H

#include <stdint.h>

/* The program starts with the page and the agent's own file open as these descriptors. */
enum { clock_page_descriptor = 4, clock_agent_descriptor = 5 };

/* Holds the worker's process id. The agent acts only in a child of that process. */
#define CLOCK_PAGE_VARIABLE "BENCHDOCK_WORKER"

/* Each member has one writer at a time, and is read and written whole. */
struct ClockPage {
  int64_t is_attached;    /* set by the agent when it starts */
  int64_t edges;          /* the starts and stops of the program's timer; odd while it runs */
  int64_t finds_edges;    /* the agent counts the edges; otherwise the worker does */
  int64_t hurries;        /* each reading advances the clock by at least a microsecond */
  int64_t stops_at_timer; /* the program stops itself when its timer next starts */
  int64_t hides_waiting;  /* while the timer runs, the clock advances only as the thread runs */
  int64_t stop_count;     /* see guards.h, for this and the next */
  int64_t has_collided;
  int64_t stopped_ns; /* how long the worker has kept the program stopped, in all */
};

#endif
