// Collects everything that the workers of one instance have reported.
#pragma once

#include <memory>

#include "model/printout.hpp"
#include "model/readings.hpp"
#include "model/results.hpp"
#include "model/series.hpp"

namespace benchdock::host {

/// How an instance's rounds go through the code layouts. Round r uses layout r modulo `count`.
struct LayoutUse {
  std::size_t count = 1;
  bool is_turned_off = false;  // the settings ask for the files as they were linked
  std::string fixed_file;      // a file with only one layout, whose luck is in every round

  bool has_fixed_code() const { return is_turned_off || !fixed_file.empty(); }
};

/// What an instance's workers run.
enum class WorkKind { plugin, program, printout, command };

struct Samples {
  WorkKind kind = WorkKind::plugin;
  WorkerResult worker_result;  // the first worker result that was not ok, or else the latest
  std::optional<Fault> fault;
  Series series;
  LayoutUse layouts;
  Named<Readings> readings;        // by metric, for all but time
  std::vector<Metric> declared;    // by its case
  Named<std::int64_t> exit_codes;  // see WorkerResult
  std::int64_t peak_memory_bytes = 0;
  bool peak_is_shared = false;  // see WorkerResult
  LatencyCounts latencies;
  std::vector<AuditedCall> audited;
  std::optional<std::int64_t> check_seed;
  bool lacks_long_run = false;   // its workers may all have ended before a rare cost came
  bool long_run_agrees = false;  // with the short rounds, on its ratio, to within their noise
  bool failed_long_run = false;
  Collision kept_apart_for = Collision::none;  // from the other members of its group
  bool had_fresh_workers = false;              // none was reused
  bool repeats_setup = false;
  bool counts_allocations = false;  // its case has asked for that
  bool ran_own_files = true;  // in `compare`, whether its workers loaded any file of their side
  std::vector<std::string> warnings;
  double wall_seconds = 0;
  double last_start_seconds = 0;  // how long the latest worker took to start and set up

  // The fields in this block cover all the timed slices.
  ClockKind clock = ClockKind::wall;
  Slice totals;
  double granted = 0;  // the iterations that were granted, including any that were dropped
  double slices = 0;

  /// What is known of the worker that is running.
  struct {
    std::size_t stint = 0;  // see Reading, for this and the next
    std::size_t round = 0;
    Slice totals;
    double granted = 0;
    std::shared_ptr<PrintingRun const> run;  // once it has ended
  } current;

  bool is_ok() const { return worker_result.status == Status::ok; }

  /// Returns the amount for one timed iteration, given its total over slices with these totals.
  double for_one_iteration(double total, Slice const& over, double iterations) const;
  double cpu_ns_in(Slice const& over, double iterations) const;

  /// All the members of a group must begin each round, whether or not they take part.
  void begin_round(std::size_t round) { current = {current.stint + 1, round}; }
  void add_reading(std::string const& metric, WorkerReading reading);
  void add_counters(WorkerResult const& worker);
  void add_to_totals(Grant const& grant, Slice const& slice);
  void add_worker_result(WorkerResult worker);
  /// Returns whether each sample is a process of its own, from its start to its end.
  bool has_whole_runs() const { return kind == WorkKind::printout || kind == WorkKind::command; }
  void warn_once(std::string const& warning);
  /// Marks the instance as failed. If it has failed already, the first failure is kept.
  void fail(Status status, std::string message);
};

/// Returns whether threads or processes other than the measuring thread did work during the slice.
bool is_threaded(Slice const& slice);

}  // namespace benchdock::host
