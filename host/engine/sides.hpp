// Holds the plugins of each side, found and loaded as a request asks, and makes the plan from them.
#pragma once

#include "builds/own_libraries.hpp"
#include "engine/measure/launcher.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

class Sides {
 public:
  /// Makes one side for each of `paths`, or a single unlabelled side if there are none. The workers
  /// that load the plugins run with `settings`. The programs and commands come from `selection`.
  Sides(SelectionRequest const& request, Settings const& settings, Services services,
        Selection const& selection = {}, std::vector<SidePath> const& paths = {},
        bool in_process = false);

  /// Expands the selection into a plan. Throws InputError if nothing is selected, or if there is
  /// any diagnostic, whether already in `diagnostics` or found here.
  Plan plan(Selection const& selection, Diagnostics& diagnostics);

  Build& build(std::size_t side = 0) { return builds_[side]; }
  Catalog& catalog(std::size_t side = 0) { return builds_[side].catalog; }
  std::size_t side_count() const { return builds_.size(); }

  /// Returns what a side's workers are started with, including the files of the plugins that are
  /// loaded so far.
  Side side(std::size_t index = 0) const;
  Launcher launcher() const;

  std::vector<PluginRecord> plugin_records() const;
  std::vector<Revision> revisions() const;

  /// Returns whether a file that a worker has loaded is one of this side's plugins or libraries.
  bool owns(std::size_t side, Path const& file) const;

  /// Returns a message if a worker of the side has loaded another side's file in place of its own.
  std::optional<std::string> find_mix_up(std::size_t side,
                                         std::vector<LoadedFile> const& files) const;

  /// Returns warnings about plugins that could not be loaded or are not optimised, and about sides
  /// that are the same build.
  std::vector<std::string> warnings() const;

 private:
  void add_build(SelectionRequest const& request, Settings const& settings, bool in_process);
  void find_files(Selection const& selection, SelectionRequest const& request,
                  Settings const& settings);
  void add_programs(std::vector<PluginFile> const& programs, bool are_offered);
  void add_named_plugins(SelectionRequest const& request);
  void add_candidates(SelectionRequest const& request, Selection const& selection);
  void require_rows_for_rejected(std::vector<Group> const& groups) const;

  Services services_;
  std::unique_ptr<LayoutStore> layouts_ = std::make_unique<LayoutStore>();
  std::vector<Build> builds_;
  std::vector<Side> sides_;
  // These five are empty outside `compare`.
  std::vector<SidePath> paths_;
  std::vector<SideFiles> files_;
  std::vector<std::vector<PluginFile>> plugins_;
  std::vector<OwnLibraries> libraries_;
  std::vector<std::vector<PluginFile>> programs_;
  std::vector<std::string> warnings_;
};

}  // namespace benchdock::host
