// The supervisor's handle on one worker.
#pragma once

#include "model/results.hpp"
#include "protocol/job.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// Thrown when a worker crashes or has to be killed.
struct WorkerFailure : std::runtime_error {
  WorkerFailure(Status how, std::string const& message, Fault known)
      : std::runtime_error(message), status(how), fault(std::move(known)) {}

  Status status;
  Fault fault;
};

/// A worker that goes past one of these is killed.
struct Limits {
  Seconds slice = Seconds::max();  // for one slice, and for exiting
  Seconds other = Seconds::max();  // for loading, a set-up or a check
  std::int64_t memory = 0;         // in bytes; 0 for no limit
};

/// The functions that wait for the worker throw WorkerFailure, or Stopped. The destructor kills the
/// worker if it is still running.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Each waits until the worker is ready for a grant, or has finished the job.
  virtual std::variant<Traits, JobResult> start(Job const& job, Limits const& limits) = 0;
  virtual std::variant<Slice, JobResult> grant(Grant const& grant) = 0;

  /// Does a job that has no slices: a description or a call.
  JobResult run(Job const& job, Limits const& limits) {
    return std::get<JobResult>(start(job, limits));
  }

  /// Stops the worker until the next request, so that not even a spinning thread gets a CPU.
  virtual void freeze() = 0;

  /// Lets the worker exit by itself, and waits for that.
  virtual void retire() = 0;

  /// Whether Ctrl-Z stopped the supervisor while it waited for the last answer.
  virtual bool was_suspended() const = 0;

  /// Returns the worker's resident memory, in bytes.
  virtual std::int64_t memory() const = 0;

  /// See movable_bytes in support/machine.hpp.
  virtual std::optional<std::int64_t> movable_bytes() const = 0;
};

}  // namespace benchdock::host
