// Turns the sources and revisions that a request names into plugins on disk.
#pragma once

#include "builds/making/builder.hpp"
#include "builds/side_path.hpp"
#include "builds/side_specs.hpp"
#include "engine/services.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// The files that it returns last as long as it does. All functions throw InputError.
class SideBuilder {
 public:
  /// Takes the sources out of the plugins that are selected, and puts a folder's plugins in its
  /// place.
  SideBuilder(SelectionRequest request, Selection selection, Services const& services);

  /// These two name only what needs no building. They are final once the sides are built.
  SelectionRequest const& request() const { return request_; }
  Selection const& selection() const { return selection_; }

  /// For a command with no sides: compiles the selected sources, and adds them to the request.
  /// What came from a folder becomes a candidate.
  void compile_selected_sources();

  /// Throws if no revision among the sides has a plugin, or has one of the recipe's targets or
  /// outputs.
  std::vector<SidePath> build_sides(std::vector<SideSpec> const& specs);

  /// Throws BuildFailed if the side's code does not build.
  SidePath build_side(SideSpec spec);

  PinnedBuilds const& builds() const { return builder_.builds(); }
  Descriptor hold_off_builds() const { return builder_.hold_off_builds(); }

 private:
  bool means_working_tree(SideSpec const& spec) const;
  void build_revision(SideSpec const& spec, SidePath& side);
  Candidate compile_candidate(Path const& source);
  std::vector<Path> compile(std::vector<Path> const& sources, CompilerChoice const& compiler);

  SelectionRequest request_;
  Selection selection_;
  Builder builder_;
  std::vector<Path> sources_;
  std::set<Path> in_folders_;  // those sources and plugins that only a folder stands for
  std::optional<Project> project_;
  std::optional<std::set<std::string>> always_missing_;
};

/// Returns the request with each source among its plugins compiled, for a command that measures
/// nothing.
SelectionRequest with_sources_compiled(SelectionRequest const& request, Services const& services);

}  // namespace benchdock::host
