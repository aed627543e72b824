// Collects everything that the workers of one instance have reported.
#pragma once

#include "model/results.hpp"
#include "model/series.hpp"
#include "model/slice.hpp"

namespace benchdock::host {

/// How an instance's rounds go through the code layouts. Round r uses layout r modulo `count`.
struct LayoutUse {
  std::size_t count = 1;
  bool is_turned_off = false;  // the settings ask for the files as they were linked
  std::string fixed_file;      // a file with only one layout, whose luck is in every round

  bool has_fixed_code() const { return is_turned_off || !fixed_file.empty(); }
};

/// What an instance's workers run.
enum class WorkKind { plugin, program, command };

struct Samples {
  WorkKind kind = WorkKind::plugin;
  WorkerResult worker_result;  // the first worker result that was not ok, or else the latest
  std::optional<Fault> fault;
  Series series;
  LayoutUse layouts;
  Named<std::vector<double>> counters;
  Named<std::int64_t> exit_codes;  // see WorkerResult
  std::int64_t peak_memory_bytes = 0;
  bool peak_is_shared = false;   // see WorkerResult
  std::optional<Slice> counted;  // the slice from the extra worker that counts allocations
  LatencyCounts latencies;
  std::vector<AuditedCall> audited;
  std::optional<std::int64_t> check_seed;
  bool lacks_long_run = false;   // its workers may all have ended before a rare cost came
  bool long_run_agrees = false;  // with the short rounds, on its ratio, to within their noise
  bool failed_long_run = false;
  Collision kept_apart_for = Collision::none;  // from the other members of its group
  bool repeats_setup = false;
  bool ran_own_files = true;  // in `compare`, whether its workers loaded any file of their side
  std::vector<std::string> warnings;
  double wall_seconds = 0;
  double last_start_seconds = 0;  // how long the latest worker took to start and set up

  // The fields in this block cover all the timed slices.
  ClockKind clock = ClockKind::wall;
  Slice totals;
  double granted = 0;  // the iterations that were granted, including any that were dropped
  double slices = 0;

  bool is_ok() const { return worker_result.status == Status::ok; }

  void add_to_totals(Grant const& grant, Slice const& slice);
  void add_worker_result(WorkerResult worker);
  void warn_once(std::string const& warning);
  /// Marks the instance as failed. If it has failed already, the first failure is kept.
  void fail(Status status, std::string message);
};

/// Returns whether threads or processes other than the measuring thread did work during the slice.
bool is_threaded(Slice const& slice);

}  // namespace benchdock::host
