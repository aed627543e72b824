// One start of a program, which the worker stops and continues.
#pragma once

#include <memory>

#include "model/program.hpp"
#include "support/machine.hpp"
#include "support/process.hpp"
#include "worker/children/output_file.hpp"
#include "worker/children/usage.hpp"
#include "worker/programs/clock_page.h"

namespace benchdock::host {

/// The program is stopped by the kernel whenever it writes to its report, so it never runs ahead of
/// what the worker knows. The destructor kills it.
class ProgramProcess {
 public:
  /// `harness_flags` are those of bd_harness. The program starts on `cpus`, and is running.
  ProgramProcess(ProgramTask const& task, std::vector<std::string> const& arguments,
                 Environment variables, std::uint32_t harness_flags, Cpus const& cpus);

  /// Continues the program if it is stopped, and waits until it stops or ends, or for `limit`.
  /// Returns whether the report has grown.
  bool run_for(Seconds limit);
  /// Stops the program if it is running. Until it continues, its timer stands still. Returns
  /// whether the report has grown.
  bool pause();
  void signal(int number) const { process_->signal_group(number); }
  void move_to(Cpus const& cpus);

  bool is_running() const { return is_running_; }
  std::optional<ProcessExit> const& exit() const { return exit_; }
  ChildState state() const { return read_child_state(process_->id()); }
  ClockPage volatile& clock() const { return *page_; }

  std::vector<std::string> const& command() const { return command_; }
  std::string const& report() const { return report_; }
  OutputFile const& output() const { return output_; }
  /// Returns the last lines of its standard output, and then of its standard error.
  std::string last_words() const;
  void forget_output() const;

 private:
  bool read_report();
  void check_for_stop(bool waits);

  std::vector<std::string> command_;
  OutputFile output_;
  OutputFile errors_;
  std::shared_ptr<ClockPage> page_;
  Descriptor report_pipe_;
  std::string report_;
  Cpus cpus_;
  std::optional<Process> process_;
  std::optional<ProcessExit> exit_;
  std::optional<Clock::time_point> paused_at_;
  bool is_running_ = true;
};

}  // namespace benchdock::host
