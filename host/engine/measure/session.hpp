// A session is one instance in one worker, from its set-up to its check. Any failure is recorded in
// the instance's samples, and ends the session.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

class Session {
 public:
  /// The worker may go on to serve later sessions that have the same `reuse_key`. An empty key
  /// forbids reuse.
  Session(Launcher& launcher, Instance const& instance, Samples& samples, std::string reuse_key)
      : launcher_(launcher),
        instance_(instance),
        samples_(samples),
        reuse_key_(std::move(reuse_key)) {}

  /// Gets a worker and sets the case up in it. Returns the case's traits, or nothing if the case
  /// ended before it began to measure.
  std::optional<Traits> start(Job const& job, Environment const& variables,
                              FindPlugin const& find_plugin, Limits const& limits);

  /// Returns the slice that the worker measured, or nothing if the session has ended.
  std::optional<Slice> run_slice(Grant const& grant);

  /// Lets the case check its result, and then retires the worker or releases it for reuse.
  void finish();

  bool is_open() const { return worker_ != nullptr; }
  bool holds_gpu() const { return is_open() && holds_gpu_; }
  Worker& worker() const { return *worker_; }

  /// Returns whether the worker failed after running other instances, which may be to blame.
  bool failed_in_reused_worker() const { return failed_in_reused_worker_; }

 private:
  template <class T, class Request>
  std::optional<T> exchange(Request const& request);
  void close(JobResult done);

  Launcher& launcher_;
  Instance const& instance_;
  Samples& samples_;
  std::string reuse_key_;
  std::unique_ptr<Worker> worker_;
  bool is_reused_ = false;
  bool holds_gpu_ = false;
  bool failed_in_reused_worker_ = false;
};

}  // namespace benchdock::host
