// Prepares the workers of a run, keeps idle ones for reuse, and ensures that all of them load the
// same build of each file.
#pragma once

#include <mutex>

#include "builds/layouts/layout_store.hpp"
#include "engine/measure/shared_runs.hpp"
#include "engine/services.hpp"
#include "model/plan.hpp"
#include "planning/catalog/search.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// What the workers of one side are started with.
struct WorkerSetup {
  PluginSources sources;
  std::vector<Path> library_folders;       // searched first for shared libraries
  std::vector<Path> last_library_folders;  // searched after those of LD_LIBRARY_PATH
  Environment variables;                   // these win over the setting `env`
  Path folder;      // where its workers start; if empty, in the current folder
  Path repository;  // for a revision, where its debug information says that the sources lie
  std::string source_digest;  // for a revision, of all its files
  Path fixture_prefix;        // starts the path of each of the side's fixtures
  /// If set, returns the file to load in place of a plugin's own.
  std::function<Path(Path const&)> relocate;

  Path in_layout(Path const& file) const;
  FindPlugin finder() const;

  /// The names of the plugins in `sources.files`.
  std::vector<std::string> plugin_names() const;
};

Environment environment_for(WorkerSetup const& setup, Settings const& settings);
Limits limits_for(Settings const& settings, Runner const& runner);
Limits limits_for(Instance const& instance, Limits usual);

/// Loads the plugin in a worker of its own, and returns what the plugin registers. Throws
/// InputError if loading fails in any way.
PluginInfo describe_in_worker(PluginFile const& file, WorkerSetup setup, Settings const& settings,
                              Runner& runner);

/// Starts the reuse key of a script's worker, which is kept when the run moves on to another
/// plugin.
inline constexpr char const* script_key_prefix = "script ";

/// One of several CPUs on which groups are measured at the same time.
struct Lane {
  int cpu = 0;
  std::size_t count = 1;  // of all the lanes
};

/// Holds what the sessions of a run share: the sides, the idle workers, and the build id that was
/// first seen for each file. A launcher serves one thread.
class Launcher {
 public:
  /// `layouts` must outlive the launcher, as must each plugin that is admitted.
  Launcher(std::vector<WorkerSetup> setups, Services services, LayoutStore& layouts)
      : setups_(std::move(setups)), services_(std::move(services)), layouts_(&layouts) {}

  /// Returns a launcher for another thread. It shares all with this one but the idle workers.
  Launcher for_lane(std::optional<Lane> lane) const;
  std::optional<Lane> const& lane() const { return lane_; }

  Runner& runner() const { return services_.runner; }
  Observer& observer() const { return services_.observer; }
  BuildEvents build_events() const { return services_.build_events(); }
  std::stop_token const& stop() const { return services_.stop; }

  /// Records a plugin of a side, with the build ids of the plugin and its libraries.
  void admit(PluginInfo const& plugin, std::size_t side);

  /// Notes that the group is going to be measured. This must come before there are lanes.
  void expect(Group const& group);

  /// Returns the index of the instance's benchmark, and then those of its program's later ones that
  /// are expected.
  std::vector<std::size_t> benchmarks_from(Instance const& instance, std::size_t max_count) const;

  WorkerSetup const& setup(Instance const& instance) const { return setups_[instance.side]; }
  LayoutStore& layouts() const { return *layouts_; }
  SharedRuns& shared_runs() { return shared_runs_; }

  /// Returns the plugins that are known to take part in the instance: the one with its case, and
  /// the one with its implementation.
  std::vector<PluginInfo const*> plugins_of(Instance const& instance) const;

  /// Returns the program of a loader if the instance may need a script, and otherwise nothing.
  Path worker_program(Instance const& instance) const;

  /// Returns the name of the script with the instance's implementation or else its case, or
  /// nothing.
  std::string script_of(Instance const& instance) const;

  /// Returns how long the instance's scripts would take to load, unless a worker is idle under
  /// `key`.
  Seconds cost_of_loading(Instance const& instance, std::string const& key) const;

  /// Returns the setting, or else a seed that is drawn once for the run.
  std::int64_t check_seed(Settings const& settings);

  /// Returns a folder that lasts for the whole run.
  Path scratch_folder();

  /// Notes an instance's outcome. A candidate that has hung is not run again, as each time would
  /// cost the whole timeout.
  void note_outcome(Instance const& instance, Status status);

  /// Returns the result of an instance that is not to be run, or nothing.
  std::optional<WorkerResult> excuse_of(Instance const& instance) const;

  /// Returns whether some side has loaded another build of a library of that name.
  bool differs_between_sides(LoadedFile const& library) const;

  /// Removes and returns the idle worker that was released under `key`, or null if there is none.
  std::unique_ptr<Worker> take_idle(std::string const& key);

  /// Keeps the worker idle under `key` if its plugin allows reuse and there is room for it.
  /// Otherwise retires the worker. `child_bytes` is the memory of a program that it may be keeping.
  void release(std::unique_ptr<Worker> worker, Instance const& instance, std::string const& key,
               std::int64_t child_bytes);

  /// Retires the idle workers, unless `group` has the same plugin and settings as the last group.
  void prepare_for(Group const& group);
  void retire_idle_workers(bool keeps_scripts = false);

  /// Returns the path of the first file whose build id differs from the id first seen at that path,
  /// if any. Remembers the ids of new paths.
  std::optional<std::string> find_changed(std::vector<LoadedFile> const& files);

  /// Returns the path of a library that a worker of the instance has loaded, although its plugins
  /// had loaded another build of that name when they were described.
  std::optional<std::string> find_swapped(Instance const& instance,
                                          std::vector<LoadedFile> const& files) const;

 private:
  struct Shared {
    std::mutex mutex;
    std::map<std::string, std::string> build_ids;
    std::optional<std::int64_t> check_seed;
    std::optional<ScratchFolder> folder;
    std::map<PluginInfo const*, std::set<std::size_t>> expected;  // the benchmarks of each program
    std::map<std::string, std::string> hung_on;  // for a candidate's plugin, an instance's id
  };

  bool reuses_workers(Instance const& instance) const;

  std::vector<WorkerSetup> setups_;
  Services services_;
  LayoutStore* layouts_;
  std::map<std::pair<std::size_t, std::string>, PluginInfo const*> plugins_;  // by side and name
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::optional<Lane> lane_;
  SharedRuns shared_runs_;  // no lane has any, as their programs get the whole machine
  std::map<std::string, std::unique_ptr<Worker>> idle_workers_;
  std::pair<std::string, Settings const*> idle_workers_are_for_;
};

}  // namespace benchdock::host
