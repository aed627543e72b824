// The real process of a program.
#pragma once

#include "worker/children/output_file.hpp"
#include "worker/children/program_run.hpp"

namespace benchdock::host {

class ProgramProcess final : public ProgramChild {
 public:
  /// `harness_flags` are those of bd_harness. The program starts on `cpus`, and is running.
  ProgramProcess(ProgramTask const& task, std::vector<std::string> const& arguments,
                 Environment variables, std::uint32_t harness_flags, Cpus const& cpus);

  bool run_for(Seconds limit) override;
  bool pause() override;
  void move_to(Cpus const& cpus) override;
  bool is_running() const override { return is_running_; }
  std::optional<ProcessExit> exit() const override { return exit_; }
  ChildState state() override;
  Contacts contacts() const override;
  ClockPage volatile& clock() override { return *page_; }
  std::string const& report() const override { return report_; }
  std::string last_words() const override;
  void forget_output() override;

  void signal(int number) const { process_->signal_group(number); }
  std::vector<std::string> const& command() const { return command_; }
  OutputFile const& output() const { return output_; }

 private:
  bool read_report();
  void check_for_stop(bool waits);

  std::vector<std::string> command_;
  OutputFile output_;
  OutputFile errors_;
  std::int64_t forgotten_bytes_ = 0;  // of those two
  std::shared_ptr<ClockPage> page_;
  Descriptor report_pipe_;
  std::string report_;
  Cpus cpus_;
  std::optional<Process> process_;
  GroupCensus census_;
  std::optional<ProcessExit> exit_;
  std::optional<Clock::time_point> paused_at_;
  bool is_running_ = true;
};

}  // namespace benchdock::host
