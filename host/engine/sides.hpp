// The plugins of each side, found and loaded as a command line asks, and the plan over them.
#pragma once

#include "cli/command.hpp"
#include "engine/measure/launcher.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// A plugin file or a folder that is given to `compare`.
struct BuildPath {
  std::string label;
  Path path;
};

class Sides {
 public:
  /// With no builds there is one side, which has no label. Plugins are loaded under `settings`.
  Sides(Invocation const& invocation, Settings const& settings,
        std::vector<BuildPath> const& builds = {});

  /// Throws InputError with all of `problems` and its own, or if nothing is selected.
  Plan plan(Selection const& selection, Diagnostics& diagnostics);

  Build& build(std::size_t side = 0) { return builds_[side]; }
  Catalog& catalog(std::size_t side = 0) { return builds_[side].catalog; }
  std::size_t side_count() const { return builds_.size(); }

  /// With the files of the plugins that are loaded now.
  Side side(std::size_t index = 0) const;
  Launcher launcher() const;

  std::vector<PluginRecord> plugin_records() const;

  /// Of plugins that could not be loaded or are not optimised, and of sides that are the same.
  std::vector<std::string> warnings() const;

 private:
  void add_side(Invocation const& invocation, Settings const& settings, BuildPath const* given);

  std::vector<Build> builds_;
  std::vector<Side> sides_;
  std::vector<std::string> warnings_;
};

}  // namespace benchdock::host
