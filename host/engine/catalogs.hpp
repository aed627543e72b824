// Loads the plugins of each side, as far as a request needs them, and makes the plan from them.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Has a catalog for each side.
class Catalogs {
 public:
  /// There must be at least one side. The workers that load the plugins run with `settings`. The
  /// programs and commands come from `selection`.
  Catalogs(std::vector<Side> sides, SelectionRequest const& request, Selection const& selection,
           Settings const& settings, Services services, bool in_process = false);

  /// Expands the selection into a plan. Throws InputError if nothing is selected, or if there is
  /// any diagnostic, whether already in `diagnostics` or found here.
  Plan plan(Selection const& selection, Diagnostics& diagnostics);

  std::vector<Side> const& sides() const { return sides_; }
  Catalog& of(std::size_t side) { return catalogs_[side]; }

  /// Returns what a side's workers are started with, including the files of the plugins that are
  /// loaded so far.
  WorkerSetup setup(std::size_t side) const;
  Launcher launcher() const;

  std::vector<PluginRecord> plugin_records() const;

  /// Returns warnings about plugins that could not be loaded or are not optimised, and about sides
  /// that are the same build.
  std::vector<std::string> warnings() const;

 private:
  bool compares() const { return sides_.size() > 1; }
  void add_named_plugins(SelectionRequest const& request, Catalog& catalog) const;
  void add_programs(Side const& side, Catalog& catalog);
  void mask_other_sides_plugins();

  Services services_;
  std::unique_ptr<LayoutStore> layouts_ = std::make_unique<LayoutStore>();
  std::unique_ptr<ScratchFolder> fixtures_ = std::make_unique<ScratchFolder>();
  std::vector<Side> sides_;
  std::vector<WorkerSetup> setups_;
  std::vector<Catalog> catalogs_;
  std::vector<std::string> warnings_;
};

/// Serves a command that measures nothing: it compiles the sources that the request selects, and
/// returns the catalog of its one side. The programs and commands come from `selection`.
Catalogs catalog_of_selection(SelectionRequest const& request, Selection const& selection,
                              Settings const& settings, Services const& services);

/// Returns the request with each source among its plugins compiled.
SelectionRequest with_sources_compiled(SelectionRequest const& request, Services const& services);

}  // namespace benchdock::host
