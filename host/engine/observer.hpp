// How a front end follows the engine's work. The engine itself prints nothing.
#pragma once

#include <span>

#include "model/plan.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// The engine calls these functions one at a time, though not always on its caller's
/// thread. Each does nothing by default. The text may come from plugins and files, so a front
/// end must escape it before showing it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_warning(std::string_view /*text*/) {}

  /// Receives news that is not a fault, such as the id of a Slurm job.
  virtual void on_notice(std::string_view /*text*/) {}

  /// Receives whole lines that a plugin has printed.
  virtual void on_plugin_output(std::string_view /*lines*/) {}

  /// Receives a line that tells how far a build has come, and an empty line when it pauses or ends.
  virtual void on_build_progress(std::string const& /*line*/) {}

  /// Planning is over, and the long part of the work is about to begin.
  virtual void on_planned() {}

  /// Measuring begins on this machine. Instances that a resumed run has finished are not counted.
  virtual void on_measuring(std::size_t /*instances*/) {}

  /// Follows on_measuring if the request has a budget.
  virtual void on_budget(Seconds /*left*/) {}

  /// `share` is an estimate of how much of the group is done, from 0 to 1.
  virtual void on_group_progress(Group const& /*group*/, double /*share*/) {}
  /// Is called every few milliseconds while the group's programs start or set up.
  virtual void on_waiting(Group const& /*group*/, Seconds /*waited*/) {}
  virtual void on_group_done(Group const& /*group*/, std::span<Result const> /*results*/) {}

  /// Receives a line on a Slurm job's state whenever the state changes, and an empty line when the
  /// job is over.
  virtual void on_job_progress(std::string const& /*line*/) {}
};

}  // namespace benchdock::host
