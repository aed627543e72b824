// All that the supervisor must know of a kind of work: how a worker is started on it, how that
// worker is paced, and what it reports. The kinds are a plugin's case, a program's benchmark, a
// case that a program prints, and a command.
#pragma once

#include "engine/request.hpp"
#include "engine/work/pacer.hpp"

namespace benchdock::host {

/// One instance, with what is needed to run it.
struct Subject {
  Instance const& instance;
  Settings const& settings;
  Launcher const& launcher;

  PluginInfo const& plugin() const { return *launcher.plugins_of(instance).front(); }
};

/// What one worker is started for.
struct Occasion {
  RunKind kind = RunKind::usual;
  Limits limits;
  bool runs_trials = false;
  bool times_singly = false;
  bool is_profiled = false;
  bool reads_peak_memory = false;
  Observations observed;  // from the instance's last worker
};

struct Abilities {
  WorkKind kind;
  /// How many times its own length a long run takes, or 0 if the work needs none.
  double long_run_cost;
  bool may_share_machine;  // its threads are seen in time to give it the whole machine
  bool runs_in_worker;     // as opposed to in the worker's children
};

class Work {
 public:
  virtual ~Work() = default;

  virtual Abilities abilities() const = 0;

  /// `setup` is the instance's side, in the layout to use. Throws InputError.
  virtual Task task(Subject const& subject, WorkerSetup const& setup,
                    Occasion const& occasion) const = 0;

  /// Returns what paces all the workers of one instance, and adds their slices to `samples`.
  virtual std::unique_ptr<Pacer> pacer(Settings const& settings, Samples& samples) const = 0;

  /// Adds a worker's last answer to the samples. `was_suspended` is as in Worker.
  virtual void record(Instance const& /*instance*/, PluginInfo const& /*plugin*/, JobResult done,
                      bool /*was_suspended*/, Samples& samples) const {
    samples.add_worker_result(std::move(done.worker_result));
  }

  /// Returns the files that the work has run, given those that its worker has loaded.
  virtual std::vector<LoadedFile> files(PluginInfo const& plugin, WorkerSetup const& setup,
                                        std::vector<LoadedFile> loaded) const = 0;

  /// Returns the plugins, scripts or executables that the instance is, without their libraries.
  virtual std::vector<Path> code_files(Subject const& subject) const = 0;

  /// Adds warnings to the samples of an instance that is ok, such as on a time that is too short to
  /// be true.
  virtual void warn_of_doubts(Subject const& subject, Samples& samples) const = 0;

  /// Returns what is needed to repeat a failed instance under a debugger.
  virtual Reproduction reproduction(Subject const& subject, Samples const& samples) const = 0;
};

Work const& case_work();
Work const& program_work();
Work const& printout_work();
Work const& command_work();

inline Work const& work_of(PluginInfo const& plugin) {
  if (plugin.program) return plugin.listing.is_printed ? printout_work() : program_work();
  return plugin.commands.empty() ? case_work() : command_work();
}

inline Work const& work_of(Instance const& instance, Launcher const& launcher) {
  return work_of(*launcher.plugins_of(instance).front());
}

}  // namespace benchdock::host
