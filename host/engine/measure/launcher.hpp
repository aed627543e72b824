// Starts the workers of a run, and sees that they all have the same build of each file.
#pragma once

#include "engine/services.hpp"
#include "model/plan.hpp"
#include "planning/catalog/search.hpp"

namespace benchdock::host {

/// What the workers of one side are started with.
struct Side {
  std::string label;  // empty outside compare
  PluginSources sources;
  std::string library_folder;  // searched first for shared libraries; may be empty

  FindPlugin finder() const;

  /// The names of the plugins in `sources.files`.
  std::vector<std::string> plugin_names() const;
};

Environment environment_for(Side const& side, Settings const& settings);
Limits limits_for(Settings const& settings, Runner const& runner);
Task task_for(Instance const& instance, Settings const& settings, Runner const& runner);

/// Loads the plugin in a worker of its own. Throws InputError if that fails in any way.
PluginInfo describe_in_worker(PluginFile const& file, Side side, Settings const& settings,
                              Runner& runner);

class Launcher {
 public:
  Launcher(std::vector<Side> sides, Services services)
      : sides_(std::move(sides)), services_(std::move(services)) {}

  Runner& runner() const { return services_.runner; }
  Observer& observer() const { return services_.observer; }

  /// Notes the builds that it has loaded, and whether its workers may be used again.
  void admit(PluginInfo const& plugin, std::size_t side);

  Side const& side(Instance const& instance) const { return sides_[instance.side]; }

  /// A worker that was left under this key, or null.
  std::unique_ptr<Worker> take_idle(std::string const& key);

  /// Keeps the worker if its plugin allows that and there is room; else retires it.
  void release(std::unique_ptr<Worker> worker, Instance const& instance, std::string const& key);

  /// Retires the spare workers, unless the next group can use them.
  void prepare_for(Group const& group);
  void retire_idle_workers();

  /// The first of these files that is not the build that was seen first.
  std::optional<std::string> find_changed(std::vector<LoadedFile> const& files);

 private:
  std::vector<Side> sides_;
  Services services_;
  std::map<std::string, std::string> build_ids_;
  std::set<std::pair<std::size_t, std::string>> reusing_;
  std::map<std::string, std::unique_ptr<Worker>> idle_workers_;
  std::pair<std::string, Settings const*> idle_workers_are_for_;
};

}  // namespace benchdock::host
