// Has workers that load no candidate make inputs for a group's implementations of an op, and keeps
// the reference's answers to them. Only the case knows what a valid input is.
#pragma once

#include <random>

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// Only a plugin's case can have an implementation.
auto& case_task_of(auto& job) { return std::get<CaseTask>(job.task.value()); }

/// Runs a job that measures nothing, and returns its outcome.
Samples run_alone(Instance const& instance, Job const& job, std::string const& reuse_key,
                  Settings const& settings, Launcher& launcher);

/// Each side has its own of everything. `job` is always one that would measure the instance.
class OpInputs {
 public:
  explicit OpInputs(Group const& group) : name_(group.name), settings_(group.settings) {}

  /// Returns the folder for CaseTask::answers.
  Path answers(Instance const& instance);

  /// Returns the file for CaseTask::other_inputs, or an empty path if the case has none.
  Path const& other_inputs(Instance const& instance, Job const& job, Launcher& launcher);

  /// Returns the file for CaseTask::hard_inputs, likewise.
  Path const& hard_inputs(Instance const& instance, Job job, Launcher& launcher);

  /// Returns the same secret inputs for all the members of a round.
  AuditTask const& unseen_inputs(Instance const& instance, Job const& job, Launcher& launcher);
  void begin_round();

 private:
  struct Side {
    std::optional<Path> other_inputs;
    std::optional<Path> hard_inputs;
    std::optional<AuditTask> of_round;
    bool can_record = true;
  };

  /// Returns whether the worker has made the file.
  bool make(Instance const& instance, Job job, Path const& file, Launcher& launcher) const;

  Path collect(Instance const& instance, Job job, char const* name, Launcher& launcher);

  std::string name_;
  std::shared_ptr<Settings const> settings_;
  std::optional<std::mt19937_64> seeds_;
  std::optional<ScratchFolder> folder_;
  std::map<std::size_t, Side> sides_;
};

}  // namespace benchdock::host
