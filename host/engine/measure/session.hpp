// One instance in one worker, from its set-up to its check. Whatever goes wrong ends up in the
// instance's samples, and the session is then over.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

class Session {
 public:
  /// A worker may serve later sessions with the same `spare_key`, unless that is empty.
  Session(Launcher& launcher, Instance const& instance, Samples& samples, std::string reuse_key)
      : launcher_(launcher),
        instance_(instance),
        samples_(samples),
        reuse_key_(std::move(reuse_key)) {}

  /// Returns once the case is set up, or has ended.
  std::optional<Traits> start(Job const& job, Environment const& variables, Limits const& limits);

  std::optional<Slice> run_slice(Grant const& grant);

  /// Lets the case check its result, and ends the worker.
  void finish();

  bool is_open() const { return worker_ != nullptr; }
  Worker& worker() const { return *worker_; }

  /// Whether it died in a worker that had run other instances, which may be to blame.
  bool failed_in_reused_worker() const { return failed_in_reused_worker_; }

 private:
  template <class T, class Request>
  std::optional<T> exchange(Request const& request);
  void close(WorkerResult worker_result);

  Launcher& launcher_;
  Instance const& instance_;
  Samples& samples_;
  std::string reuse_key_;
  std::unique_ptr<Worker> worker_;
  bool is_reused_ = false;
  bool failed_in_reused_worker_ = false;
};

}  // namespace benchdock::host
