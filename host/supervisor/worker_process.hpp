// The host's handle on a worker: talks to it, holds it to its limits, and tells how it died.
#pragma once

#include "model/results.hpp"
#include "protocol/messages.hpp"
#include "supervisor/output_relay.hpp"
#include "supervisor/spawner.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// Thrown when a worker crashes or has to be killed.
struct WorkerFailure : std::runtime_error {
  WorkerFailure(Status how, std::string const& message, Fault known)
      : std::runtime_error(message), status(how), fault(std::move(known)) {}

  Status status;
  Fault fault;
};

struct Limits {
  Seconds slice = Seconds::max();  // also for exiting
  Seconds other = Seconds::max();
  std::int64_t memory = 0;  // 0 for none
};

/// Its functions throw Death, or Interrupted.
class Worker {
 public:
  Worker(Environment const& variables, FindPlugin find_plugin);
  Worker(Worker const&) = delete;
  Worker& operator=(Worker const&) = delete;
  ~Worker();

  /// Each waits until the worker is ready for a grant, or has done the job.
  std::variant<Traits, JobResult> start(Job const& job, Limits const& limits);
  std::variant<Slice, JobResult> grant(Grant const& grant);

  /// For a job that is never ready for a grant.
  JobResult run(Job const& job, Limits const& limits);

  /// Until the next request, not even a thread that spins gets a CPU.
  void freeze();

  /// Lets the process end by itself.
  void retire();

  /// Whether the host was stopped while it waited for the last answer.
  bool was_suspended() const { return was_suspended_; }
  std::int64_t memory() const;
  pid_t id() const { return process_->id(); }

 private:
  template <class T>
  std::variant<T, JobResult> ask(MessageKind kind, std::string const& payload, MessageKind answer,
                                 T (*unpack)(std::string_view));
  void thaw();
  std::optional<Message> wait();
  std::optional<Message> take_message();
  bool read_available(Seconds patience);
  void enforce_limits(Seconds waited);
  [[noreturn]] void kill_for(Status status, std::string const& cause);
  [[noreturn]] void raise_failure(Status status, std::string const& cause);

  FindPlugin find_plugin_;
  Descriptor socket_;
  Descriptor output_;  // the worker's standard output and error
  std::unique_ptr<Process> process_;
  MessageReader reader_;
  OutputRelay relay_;
  Limits limits_;
  Phase phase_ = Phase::loading;
  Clock::time_point since_;
  std::string backtrace_;
  bool is_frozen_ = false;
  bool has_socket_ = true;
  bool has_output_ = true;
  bool was_suspended_ = false;
};

}  // namespace benchdock::host
