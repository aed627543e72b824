// Implements Worker for a real process: talks to it, enforces its limits, and reports its failure.
#pragma once

#include <stop_token>

#include "protocol/messages.hpp"
#include "supervisor/output_relay.hpp"
#include "supervisor/spawner.hpp"
#include "supervisor/worker.hpp"

namespace benchdock::host {

class WorkerProcess final : public Worker {
 public:
  WorkerProcess(Spawner const& spawner, Path const& program, Environment const& variables,
                FindPlugin find_plugin, OutputSink on_output, std::stop_token stop);
  WorkerProcess(WorkerProcess const&) = delete;
  WorkerProcess& operator=(WorkerProcess const&) = delete;
  ~WorkerProcess() override;

  std::variant<Traits, JobResult> start(Job const& job, Limits const& limits) override;
  std::variant<Slice, JobResult> grant(Grant const& grant) override;
  void freeze() override;
  void retire() override;
  bool was_suspended() const override { return was_suspended_; }
  pid_t process_id() const override { return process_->id(); }
  std::int64_t memory() const override;

 private:
  template <class T>
  std::variant<T, JobResult> ask(MessageKind kind, std::string const& payload, MessageKind answer,
                                 T (*unpack)(std::string_view));
  void thaw();
  std::optional<Message> wait();
  std::optional<Message> take_message();
  bool read_available(Seconds max_wait);
  void answer_lookup();
  void watch_children();
  void end_children() const;
  void enforce_limits(Seconds waited);
  [[noreturn]] void kill_for(Status status, std::string const& cause);
  [[noreturn]] void raise_failure(Status status, std::string const& cause);

  Spawner const& spawner_;
  FindPlugin find_plugin_;
  std::stop_token stop_;
  Descriptor socket_;
  Descriptor lookups_;
  Descriptor output_;  // the worker's standard output and error
  std::unique_ptr<Process> process_;
  std::unique_ptr<Process> tracer_;
  MessageReader reader_;
  OutputRelay relay_;
  Limits limits_;
  Phase phase_ = Phase::loading;
  Clock::time_point since_;
  Clock::time_point next_child_search_;
  std::int64_t peak_with_children_ = 0;
  std::string backtrace_;
  bool runs_children_ = false;  // the job is a program or a command
  bool has_overflowed_ = false;
  bool is_frozen_ = false;
  bool has_socket_ = true;
  bool has_output_ = true;
  bool was_suspended_ = false;
};

}  // namespace benchdock::host
