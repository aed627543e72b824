// The plugins of each side, found and loaded as a request asks, and the plan over them.
#pragma once

#include "builds/side_paths.hpp"
#include "engine/measure/launcher.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

class Sides {
 public:
  /// With no paths there is one side, which has no label. Plugins are loaded under `settings`.
  Sides(SelectionRequest const& request, Settings const& settings, Services services,
        std::vector<SidePath> const& paths = {}, bool in_process = false);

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
  void add_side(SelectionRequest const& request, Settings const& settings, SidePath const* given,
                bool in_process);

  Services services_;
  std::vector<Build> builds_;
  std::vector<Side> sides_;
  std::vector<std::string> warnings_;
};

}  // namespace benchdock::host
