// The values that the supervisor and a worker exchange while the worker runs one instance.
#pragma once

#include "model/description.hpp"
#include "model/latency.hpp"
#include "model/metric.hpp"
#include "model/task.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// The properties that a case has declared by the time that it starts to measure.
struct Traits {
  bool repeats_setup = false;  // the case runs its set-up again in every slice
  bool counts_allocations = false;
  bool is_threaded = false;         // several threads each run the body
  bool holds_gpu = false;           // the worker keeps some of a GPU, even while it is stopped
  std::uint64_t timer_address = 0;  // of the worker's `current_timer`, for the profiler
};

/// The supervisor's order to run one slice of `count` iterations. A count of 0 ends the measuring.
struct Grant {
  std::int64_t rewarm = 0;  // untimed iterations to run first, which warm the caches again
  std::int64_t count = 0;
  std::int64_t cpu = -1;  // the CPU to run on; -1 means any allowed CPU
  /// For a worker that paces itself: its whole measuring time, or 0 for a check.
  double length_ns = 0;
  std::int64_t is_warm_up = 0;  // 1 if the slice is no sample
  std::int64_t was_frozen = 0;  // 1 if the worker has been stopped since its last answer
};

/// The state in which a worker that paces itself has left its program.
enum class Pace {
  paused,      // stopped, so that another worker may have a turn
  keeps_turn,  // running and being timed, so nothing else may run
  setting_up,  // running untimed, so nothing else may be timed
  done
};

/// What a worker measured over one slice, as totals. A Slice is sent as raw bytes, so every field
/// is a double, for which any bit pattern is safe to read.
struct Slice {
  double iterations = 0;  // the iterations that `time_ns` covers
  double time_ns = 0;     // measured on the case's own clock, without the pauses
  double clock = 0;       // a BD_CLOCK_ constant
  double pauses = 0;
  double elapsed_ns = 0;   // the whole slice on the wall clock, with the pauses
  double unpaused_ns = 0;  // the wall time without the pauses, whichever clock the case uses
  double thread_cpu_ns = 0;
  double other_cpu_ns = 0;  // the CPU time of the other threads and of child processes
  double run_queue_ns = 0;  // how long the thread was ready to run, but had no CPU
  double sleeps = 0;
  double preemptions = 0;
  double page_faults = 0;
  double cycles = 0;  // 0 if the kernel offers no hardware counter
  double instructions = 0;
  double rewarm_elapsed_ns = 0;
  double rewarm_cpu_ns = 0;
  // Only a worker that paces itself sets the rest. Its slice is a sample if it has iterations.
  double pace = 0;      // a Pace
  double progress = 0;  // the share of its measuring time that it has used
  double user_ns = 0;
  double system_ns = 0;
};

inline Pace pace_of(Slice const& slice) { return static_cast<Pace>(slice.pace); }

inline ClockKind clock_of(Slice const& slice) { return static_cast<ClockKind>(slice.clock); }

/// Whether an instance writes a file, or binds a port, that another live one has. That is only
/// `possible` where it cannot be seen: in a child process, or in a static program.
enum class Collision { none, possible, seen };
inline constexpr auto names(Collision /*tag*/) { return std::array{"none", "possible", "seen"}; }

/// A worker's value for a built-in metric.
struct WorkerReading {
  double value = 0;
  /// A difference up to this size says nothing about the code: beside a worker of the same round,
  /// and beside one of another run.
  double resolution = 0;
  double resolution_apart = resolution;
};

/// What a worker reports when it has finished with an instance.
struct WorkerResult {
  Status status = Status::ok;
  std::string message;
  std::optional<double> items;
  std::optional<double> bytes;
  std::optional<double> flops;
  std::optional<bool> has_doubles;  // among the tensors of the call, if it timed a call
  std::optional<std::int64_t> concurrency;
  std::string original_name;
  Named<double> counters;
  std::vector<Metric> declared;  // the counters that its case declares as metrics
  Named<WorkerReading> readings;
  std::string obstacle;  // why it lacks the readings that it was started for
  Params facts;
  std::int64_t peak_memory_bytes = 0;
  bool peak_is_shared = false;  // the peak cannot be told from those of earlier instances
  std::vector<std::string> plugins;
  std::vector<LoadedFile> files;
  std::optional<LatencyCounts> latencies;
  std::vector<AuditedCall> audited;
  bool failed_audit = false;  // the failure came from a check that --in-process cannot repeat
  bool has_integer_outputs = false;    // its audited call has some
  bool needs_rotation = false;         // its call is clearly faster on a repeated input
  std::optional<std::int64_t> inputs;  // set if the timed calls went through several
  Collision collision = Collision::none;
  std::vector<std::string> warnings;

  // These are for programs and commands.
  Observations observed;
  std::vector<std::string> command;  // what was run last
  Named<std::string> variables;      // those that a harness gave it
  Named<std::int64_t> exit_codes;    // the number of runs with each code, if failures are ignored
  double time_rounding = 0;          // the share of a printed time that its last digit is worth
  std::string output;                // after a failure, the end of what it printed
};

}  // namespace benchdock::host
