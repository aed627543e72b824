// One start of a program, which the worker stops and continues, and the host that starts it.
#pragma once

#include <benchdock/abi_programs.h>

#include <memory>

#include "model/slice.hpp"
#include "support/machine.hpp"
#include "support/process.hpp"
#include "worker/children/contacts.hpp"
#include "worker/children/usage.hpp"
#include "worker/programs/clock_page.h"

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

/// The program is stopped whenever it writes to its report, so it never runs ahead of what the
/// worker knows. The destructor kills it.
class ProgramChild {
 public:
  virtual ~ProgramChild() = default;

  /// Continues the program if it is stopped, and waits until it stops or ends, or for `limit`.
  /// Returns whether the report has grown.
  virtual bool run_for(Seconds limit) = 0;
  /// Stops the program if it is running. Until it continues, its timer stands still. Returns
  /// whether the report has grown.
  virtual bool pause() = 0;
  virtual void move_to(Cpus const& cpus) = 0;

  virtual bool is_running() const = 0;
  virtual std::optional<ProcessExit> exit() const = 0;
  virtual ChildState state() = 0;
  /// This is too slow for every turn.
  virtual Contacts contacts() const = 0;
  virtual ClockPage volatile& clock() = 0;

  virtual std::string const& report() const = 0;
  /// Returns the last lines of its standard output, and then of its standard error.
  virtual std::string last_words() const = 0;
  virtual void forget_output() = 0;
};

/// A program that has been started to run some of its benchmarks.
struct ProgramRun {
  ProgramTask task;  // with only the benchmarks that are covered
  RunLength length;
  std::unique_ptr<ProgramChild> child;
  std::vector<std::string> command;
  Environment variables;  // those that its harness has set
  Report report;
  Seconds start_time{};  // what it took to reach its first benchmark
};

/// All that the measurement of a program needs from outside.
class ProgramHost {
 public:
  virtual ~ProgramHost() = default;

  virtual Clock::time_point now() const = 0;
  virtual Cpus allowed_cpus() const = 0;
  /// These three throw Error if the harness or the start fails.
  virtual std::uint32_t harness_flags(Program const& program) const = 0;
  virtual ProgramRun start(ProgramTask task, RunLength const& length, Cpus const& cpus) = 0;
  virtual Report read_report(ProgramRun const& run) = 0;

  /// A program that goes on to further benchmarks waits here, stopped, for the worker's next job.
  std::optional<ProgramRun> waiting;
};

}  // namespace benchdock::host
