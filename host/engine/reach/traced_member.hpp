// Runs one instance on one side in traced workers, untimed.
#pragma once

#include "engine/work/work.hpp"
#include "reach/trace.hpp"

namespace benchdock::host {

/// What one thread traces with.
struct TraceBench {
  Launcher& launcher;
  std::int64_t memory_share = 1;  // how many such threads share the memory
  /// The record of each idle worker, by its key. Such a record covers all that the worker has done.
  std::map<std::string, Path> records;
};

class TracedMember {
 public:
  /// `folder` has the side's breakpoints, and takes the records.
  TracedMember(Instance const& instance, Settings const& settings, TraceBench& bench, Path folder);
  TracedMember(TracedMember const&) = delete;
  TracedMember& operator=(TracedMember const&) = delete;

  /// Each starts a worker, unless starts are slow and an earlier one is idle. The first runs the
  /// instance once. The second lets it run for about `length`, and returns how long it did run.
  void run_once();
  Seconds run_for(Seconds length, RunKind kind = RunKind::usual);

  /// Ends its idle worker, whose breakpoints are used up.
  void forget_worker();

  Trace const& trace() const { return trace_; }
  Samples const& samples() const { return samples_; }
  Work const& work() const { return work_; }

 private:
  void run(RunKind kind, std::function<void(Session&, Traits const&)> const& pace);

  Instance const& instance_;
  Settings const& settings_;
  TraceBench& bench_;
  Path folder_;
  Work const& work_;
  Samples samples_;
  std::unique_ptr<Pacer> pacer_ = work_.pacer(settings_, samples_);
  std::string reuse_key_;
  std::size_t workers_ = 0;
  Trace trace_;
};

/// Returns whether one start of the instance's program serves several of its benchmarks.
bool shares_its_start(PluginInfo const& plugin);

}  // namespace benchdock::host
