/* The programs extension of the C boundary: a harness plugin teaches benchdock to run executables
 * that were written for another benchmark library.
 *
 * The plugin only translates. It says which arguments list and run benchmarks, and what the
 * program's report means. The worker runtime starts, stops, pairs and limits the program. The rules
 * at the top of abi.h hold.
 */
#ifndef BENCHDOCK_ABI_PROGRAMS_H
#define BENCHDOCK_ABI_PROGRAMS_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pass this id to bd_host.get_extension to get a bd_programs. A breaking change gets a new id. */
#define BD_PROGRAMS_ID "benchdock.programs.1"

/* The file to which a program must write its report. The program is stopped after each write, so it
 * should flush the file between benchmarks. */
#define BD_REPORT_FILE "/dev/fd/3"

typedef struct bd_program bd_program; /* one executable; valid during a callback */

enum {
  /* It has threads or a clock of its own, so its CPU time cannot stand for its time. */
  BD_BENCHMARK_WHOLE_TURNS = 1,
  BD_BENCHMARK_TAKES_COUNT = 2, /* the program obeys bd_run.iterations for it */
  BD_BENCHMARK_IGNORES_TIME = 4 /* the program does not obey bd_run.seconds for it */
};

typedef struct bd_benchmark {
  size_t size;
  char const* name;      /* the program's own name for it, by which sides are matched */
  char const* case_name; /* as in bd_case; benchmarks of one case have the same parameters */
  char const* const* param_names;
  int64_t const* param_values;
  size_t param_count;
  int64_t threads; /* the number of threads that each run the body; 0 counts as 1 */
  uint32_t flags;
  char const* note; /* any text that the harness needs in order to run it; may be NULL */
} bd_benchmark;

/* What the worker runtime wants from one start of the program. */
typedef struct bd_run {
  size_t size;
  /* The wanted benchmark, and then some that were listed after it. They have no parameters here. */
  bd_benchmark const* const* benchmarks;
  size_t count;
  int64_t repetitions;
  double seconds;       /* about how long each repetition should take; 0 for one iteration */
  int64_t iterations;   /* unless it is 0, this replaces `seconds` */
  double start_seconds; /* how long the program took to start when it was listed */
} bd_run;

/* One repetition of a benchmark. */
typedef struct bd_sample {
  size_t size;
  int32_t clock;     /* BD_CLOCK_WALL or BD_CLOCK_MANUAL */
  double iterations; /* of each thread */
  double time_ns;    /* this and the next three are for one iteration, and negative if unknown */
  double cpu_ns;
  double items;
  double bytes;
  char const* const* counter_names;
  double const* counter_values;
  size_t counter_count;
  int64_t threads; /* unless it is 0, this replaces the listed benchmark's */
} bd_sample;

/* A program that has run to its end. The text is valid until the next call of `capture`. */
typedef struct bd_capture {
  size_t size;
  char const* output;  /* its standard output */
  char const* report;  /* what it wrote to BD_REPORT_FILE */
  char const* failure; /* how it failed, with its last words; empty if it exited with 0 */
} bd_capture;

enum {
  BD_PRINTOUT_NONE = 0,    /* the program has not run yet, and only `figures` is to be checked */
  BD_PRINTOUT_LISTING = 1, /* its first run, which tells what cases it has */
  BD_PRINTOUT_SAMPLE = 2
};

/* All that a program has printed, from its start to its end. */
typedef struct bd_printout {
  size_t size;
  int32_t purpose;
  /* The `figures` of its declaration, as a JSON list of maps from keys to text. Each also has the
   * key "place", for messages. */
  char const* figures;
  char const* output_file; /* the paths of files that hold its two streams, or NULL */
  char const* errors_file;
} bd_printout;

/* One number that a program has printed. */
typedef struct bd_figure {
  size_t size;
  char const* name;   /* its case, in any words; for a metric, NULL or empty means every case */
  int64_t namesakes;  /* how many earlier cases have that name */
  char const* metric; /* NULL or empty if it is the case's time */
  double value;       /* a time is in nanoseconds, and above 0 */
  double step;        /* what the last digit that was printed is worth */
  double items;       /* this and the next are done in that time, and are negative if unknown */
  double bytes;
  char const* unit; /* this and the next are for a metric, as in bd_host.set_metric */
  int32_t better;
  char const* failure; /* unless it is NULL or empty, why the figure cannot be read */
} bd_figure;

enum {
  /* Whenever its timer starts or stops, the library reads the monotonic or the real-time clock
   * and then a CPU clock, and it reports CPU times. That tells the worker runtime a set-up from a
   * timed loop. */
  BD_HARNESS_READS_CPU_CLOCK = 1,
  /* Before its first benchmark, the library reads the monotonic clock in a loop for a long time.
   * Until then each reading is made to advance the clock by at least a microsecond. */
  BD_HARNESS_PROBES_CLOCK = 2,
  /* Some benchmarks can be reached only by running others first. The exit code of a run is then not
   * looked at, since it may be due to another benchmark. */
  BD_HARNESS_RUNS_OTHERS = 4
};

typedef struct bd_harness {
  size_t size;
  uint32_t flags;
  /* Calls `add_benchmark` for each benchmark, in the order in which the program runs them. */
  bd_status (*list)(void* user, bd_program* program);
  /* Calls `add_argument` for each argument that makes the program do the run. `*covered` starts as
   * 1; raise it if the program will go on to further benchmarks of the run. */
  bd_status (*start)(void* user, bd_program* program, bd_run const* run, size_t* covered);
  /* Is given the whole report so far, which may end anywhere, each time that it has grown. It calls
   * `reach`, `add_sample` and `finish` for all that the report tells, from its start. `run` has
   * only the covered benchmarks. */
  bd_status (*read)(void* user, bd_program* program, bd_run const* run, char const* report);
  void* user;
  /* This takes the place of those three, for a program that cannot be steered and only prints its
   * figures. The program is run whole, and then this calls `add_figure` for each of them. */
  bd_status (*read_printout)(void* user, bd_program* program, bd_printout const* printout);
} bd_harness;

typedef struct bd_programs {
  size_t size;
  /* For benchdock_plugin_entry. A plugin has at most one harness. */
  bd_status (*set_harness)(bd_plugin* plugin, bd_harness const* harness);

  /* These three are for `list`. `capture` runs the program with the user's arguments and then
   * these. If the program writes a report, `timeout` limits the time between two writes. */
  bd_status (*capture)(bd_program* program, char const* const* arguments, size_t count,
                       bd_capture* captured);
  /* Returns whether the text occurs in the program's file or in a library whose name starts so. */
  int32_t (*contains)(bd_program* program, char const* library, char const* text);
  bd_status (*add_benchmark)(bd_program* program, bd_benchmark const* benchmark);

  /* These two are for `start`. In `list`, a variable is set for the later captures. */
  bd_status (*add_argument)(bd_program* program, char const* argument);
  bd_status (*set_variable)(bd_program* program, char const* name, char const* value);

  /* These three are for `read`. An index counts in bd_run.benchmarks; -1 is any other benchmark.
   * `reach` says that the program is about to time that one. */
  bd_status (*reach)(bd_program* program, int64_t index);
  bd_status (*add_sample)(bd_program* program, int64_t index, bd_sample const* sample);
  bd_status (*finish)(bd_program* program, int64_t index, bd_status status, char const* message);

  /* For `read_printout`. The table has this only if its `size` reaches that far. */
  bd_status (*add_figure)(bd_program* program, bd_figure const* figure);
} bd_programs;

enum { BD_MARKS_NOTE_TYPE = 2 };

/* An ELF note by which the supervisor recognises the harness's programs, without running either. */
typedef struct bd_marks_note {
  uint32_t owner_size;
  uint32_t payload_size;
  uint32_t type;
  char owner[12];
  char marks[512];
} bd_marks_note;

/* Use this once, beside BENCHDOCK_PLUGIN_NOTE. `marks` is a string literal with one mark on each
 * line. An executable belongs to the harness if it has any of them among its strings or its dynamic
 * symbols. */
/* clang-format off */
#define BENCHDOCK_HARNESS_MARKS(marks)                                                  \
  __attribute__((used, aligned(4), section(".note.benchdock"))) BENCHDOCK_NOTE_UNPADDED \
  static bd_marks_note const benchdock_marks_note = {                                   \
      sizeof "benchdock", 512, BD_MARKS_NOTE_TYPE, "benchdock", marks}
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
