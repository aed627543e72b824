// How a front end follows the engine's work. The engine itself prints nothing.
#pragma once

#include <span>

#include "model/plan.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// The engine calls these on the thread that called it. Each does nothing by default. Text may
/// come from plugins and files, so a front end must escape it for wherever it shows it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_warning(std::string_view /*text*/) {}

  /// Something that the user should know and that is no fault, such as the id of a Slurm job.
  virtual void on_notice(std::string_view /*text*/) {}

  /// Whole lines that a plugin has printed.
  virtual void on_plugin_output(std::string_view /*lines*/) {}

  /// Planning is over, and the long part of the work is about to begin.
  virtual void on_planned() {}

  /// Measuring begins on this machine. Instances that a resumed run has finished are not counted.
  virtual void on_measuring(std::size_t /*instances*/) {}

  /// `share` guesses how much of the group is done, from 0 to 1.
  virtual void on_group_progress(Group const& /*group*/, double /*share*/) {}
  virtual void on_group_done(Group const& /*group*/, std::span<Result const> /*results*/) {}

  /// One line on the state of a Slurm job, whenever that changes. It is empty once the job is over.
  virtual void on_job_progress(std::string const& /*line*/) {}
};

}  // namespace benchdock::host
