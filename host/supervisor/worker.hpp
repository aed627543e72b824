// The interface through which the supervisor controls one worker.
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

/// A function that waits for the worker throws WorkerFailure if the worker fails or passes its
/// limits, and Stopped if the run is asked to stop. The destructor kills the worker if it is still
/// running.
class Worker {
 public:
  virtual ~Worker() = default;

  /// `start` sends a job, and `grant` orders a slice. Both wait until the worker is ready for the
  /// next grant, or has finished the job, in which case they return its JobResult.
  virtual std::variant<Traits, JobResult> start(Job const& job, Limits const& limits) = 0;
  virtual std::variant<Slice, JobResult> grant(Grant const& grant) = 0;

  /// Does a job that has no slices, which is to describe a plugin or to call an op.
  JobResult run(Job const& job, Limits const& limits) {
    return std::get<JobResult>(start(job, limits));
  }

  /// Suspends the worker until the next request, so that not even a spinning thread gets a CPU.
  virtual void freeze() = 0;

  /// Tells the worker that there are no more jobs, and waits for it to exit.
  virtual void retire() = 0;

  /// Returns whether Ctrl-Z stopped the supervisor while it waited for the worker's latest answer.
  virtual bool was_suspended() const = 0;

  /// Returns the id of its process, or 0 if it has none.
  virtual pid_t process_id() const { return 0; }

  /// Returns the worker's resident memory, in bytes.
  virtual std::int64_t memory() const = 0;
};

}  // namespace benchdock::host
