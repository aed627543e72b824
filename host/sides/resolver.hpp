// Turns what the user has named into sides on disk, and builds what needs building.
#pragma once

#include "builds/making/builder.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"
#include "sides/side.hpp"
#include "sides/specs.hpp"

namespace benchdock::host {

/// The files that it returns last as long as it does. All functions throw InputError.
class SideResolver {
 public:
  /// Takes the sources out of the plugins that are selected, and puts a folder's plugins in its
  /// place.
  SideResolver(SelectionRequest request, Selection selection, BuildEvents const& events);

  /// These two name only what needs no building. They are final once the sides are resolved.
  SelectionRequest const& request() const { return request_; }
  Selection const& selection() const { return selection_; }

  /// Returns the one side of a command that compares nothing. The selected sources are compiled,
  /// and added to the request. What came from a folder becomes a candidate, as does each
  /// configuration.
  Side resolve_selection();

  /// Throws BuildFailed if a side's code does not build. Resolving a revision again undoes what
  /// runs have done to its files.
  std::vector<Side> resolve(std::vector<SideSpec> specs);

  /// Returns the manifests' `plugins` as they were written.
  std::vector<PluginEntry> const& listed_plugins() const { return listed_plugins_; }

  std::string overlay_digest() { return builder_.overlay_digest(project()); }
  PinnedBuilds const& builds() const { return builder_.builds(); }
  Descriptor hold_off_builds() const { return builder_.hold_off_builds(); }

 private:
  bool means_working_tree(SideSpec const& spec) const;
  Project const& project();
  Side resolve_one(SideSpec const& spec);
  void build_revision(SideSpec const& spec, Side& side);
  void add_candidates();
  void add_source(PluginSource source);
  std::vector<PluginSource> with_options(std::vector<Path> const& files) const;
  std::vector<Path> compile(std::vector<PluginSource> const& sources,
                            CompilerChoice const& compiler);

  SelectionRequest request_;
  Selection selection_;
  Builder builder_;
  std::vector<PluginEntry> listed_plugins_ = selection_.manifest.plugins;
  std::vector<PluginSource> sources_;
  std::set<Path> in_folders_;             // those sources and plugins that only a folder stands for
  std::vector<PluginSource> configured_;  // one for each configuration of a source
  std::optional<Project> project_;
};

/// Throws InputError if no revision among the sides has a benchmark, or has one of the recipe's
/// targets or outputs.
void require_recipe_met(std::vector<Side> const& sides);

}  // namespace benchdock::host
