// The worker runtime's side of the programs extension.
#pragma once

#include <benchdock/abi_programs.h>

#include "model/slice.hpp"
#include "worker/children/program_process.hpp"

namespace benchdock::host {

/// A copy of a bd_sample.
struct ReportedSample {
  ClockKind clock = ClockKind::wall;
  double iterations = 0;
  double time_ns = 0;
  std::optional<double> cpu_ns;
  std::optional<double> items;
  std::optional<double> bytes;
  Named<double> counters;
  std::int64_t threads = 0;  // 0 if they are as listed
};

struct ReportedBenchmark {
  std::vector<ReportedSample> samples;
  std::optional<bd_status> status;  // set once it has finished
  std::string message;
};

/// What a harness has read in a report.
struct Report {
  std::optional<std::int64_t> reached;  // the latest index; empty while the program starts up
  std::vector<ReportedBenchmark> benchmarks;
};

/// The members of a bd_run that say how long it is.
struct RunLength {
  std::int64_t repetitions = 1;
  Seconds time{};
  std::int64_t iterations = 0;
};

/// A program that has been started to run some of its benchmarks.
class ProgramRun {
 public:
  /// Starts it on `cpus`. Throws Error if the harness or the start fails.
  ProgramRun(ProgramTask task, RunLength const& length, Cpus const& cpus);

  ProgramProcess& process() { return *process_; }
  RunLength const& length() const { return length_; }
  Report const& report() const { return report_; }
  /// Returns the index of the task's first benchmark, if this run has yet to time that.
  std::optional<std::int64_t> find_ahead(ProgramTask const& task) const;
  bool covers_more_than(std::int64_t index) const {
    return index + 1 < std::ssize(task_.listing.benchmarks);
  }
  /// Has the harness read the report again.
  void read_report();

 private:
  ProgramTask task_;  // with only the benchmarks that are covered
  RunLength length_;
  Report report_;
  std::optional<ProgramProcess> process_;
};

/// Loads the program's harness. Throws Error.
bd_harness const& harness_of(Program const& program);

/// Has the harness list the task's program. Throws Error.
Listing list_program(Task const& task);

bd_programs const& programs_table();

}  // namespace benchdock::host
