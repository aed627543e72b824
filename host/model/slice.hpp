// What passes between a running case and whoever paces it.
#pragma once

#include "model/description.hpp"
#include "model/status.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

enum class Phase { loading, setting_up, checking, measuring, exiting };
constexpr auto names(Phase /*tag*/) {
  return std::array{"loading", "set-up", "check", "measuring", "exit"};
}

/// One instance, as its worker needs it.
struct Task {
  std::string case_name;
  Params params;
  std::string impl_plugin;
  std::int64_t seed = 0;
  int threads = 1;
  int device = 0;
  std::int64_t memory_limit = 0;  // 0 for what is free
  std::string gpu_cache = "cold";
  bool cold_cache = false;
  bool runs_trials = true;
};

/// What the case has said of itself by the time that it measures.
struct Traits {
  bool repeats_setup = false;
  bool counts_allocations = false;
  bool is_threaded = false;
};

/// One turn. A count of 0 ends the measuring.
struct Grant {
  std::int64_t rewarm = 0;  // untimed iterations first
  std::int64_t count = 0;
  std::int64_t cpu = -1;         // where to run; -1 for anywhere that is allowed
  std::int64_t moves_pages = 0;  // not 0: to other physical pages, before the untimed iterations
};

/// Totals over one slice. All are doubles, so that any bytes are a Slice.
struct Slice {
  double iterations = 0;  // that `time_ns` covers
  double time_ns = 0;     // on the case's clock, without its pauses
  double clock = 0;       // a BD_CLOCK_ constant
  double pauses = 0;
  double elapsed_ns = 0;  // on the wall clock, like the rest
  double unpaused_ns = 0;
  double thread_cpu_ns = 0;
  double other_cpu_ns = 0;  // of the other threads, and of child processes
  double run_queue_ns = 0;  // when the thread could have run, but had no CPU
  double sleeps = 0;
  double preemptions = 0;
  double page_faults = 0;
  double cycles = 0;  // 0 where the kernel has no counter
  double instructions = 0;
  double allocations = 0;  // while the clock ran, in a worker that counts them
  double allocated_bytes = 0;
  double rewarm_elapsed_ns = 0;
  double rewarm_cpu_ns = 0;
};

inline ClockKind clock_of(Slice const& slice) { return static_cast<ClockKind>(slice.clock); }

/// How an instance ended in one worker.
struct WorkerResult {
  Status status = Status::ok;
  std::string message;
  std::optional<double> items;
  std::optional<double> bytes;
  std::optional<std::int64_t> concurrency;
  std::string original_name;
  Named<double> counters;
  Params facts;
  std::int64_t peak_memory_bytes = 0;
  std::vector<std::string> plugins;
  std::vector<LoadedFile> files;
};

}  // namespace benchdock::host
