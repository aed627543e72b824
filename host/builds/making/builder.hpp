// Builds sources and revisions, or finds their builds in the cache.
#pragma once

#include "builds/git/snapshots.hpp"
#include "builds/making/clean_builds.hpp"
#include "builds/making/pinned_builds.hpp"
#include "builds/making/project.hpp"

namespace benchdock::host {

/// What it returns stays on disk while the builder lives. It touches the cache only if it is asked
/// to build. Its functions throw BuildFailed if the code does not build, and otherwise InputError.
class Builder {
 public:
  explicit Builder(BuildEvents events) : events_(std::move(events)) {}
  Builder(Builder const&) = delete;
  Builder& operator=(Builder const&) = delete;

  /// Returns the plugin that one source file gives.
  Path build_source(PluginSource const& source, CompilerChoice const& compiler);

  /// Does the same for each source, on all cores. Each future is ready, and may throw.
  std::vector<std::future<Path>> build_sources(std::vector<PluginSource> const& sources);

  /// Throws InputError if the revisions cannot all be checked out so that they differ as they
  /// should. It builds nothing.
  void require_comparable(Project const& project, std::vector<Revision> revisions);

  /// Builds the revision's commit, or the working tree if `revision.uncommitted` is set; that flag
  /// is then cleared if the working tree has no change. All calls must be for one project. If
  /// `may_be_too_old` is set, a commit that is older than the first benchmark need not build, and
  /// then has no plugin. Calling it again undoes what runs have done to the build's files.
  BuiltTree build_revision(Project const& project, Revision& revision,
                           CompilerChoice const& compiler, bool may_be_too_old);

  /// Returns a digest of the files that every revision takes from the working tree.
  std::string overlay_digest(Project const& project);

  /// Waits until no command builds, and returns a lock that keeps it so. The lock must be closed
  /// before this builder builds again.
  Descriptor hold_off_builds() const;

  PinnedBuilds const& builds() const { return pinned_; }

 private:
  BuiltTree unless_pinned(std::string const& subject, std::function<BuiltTree()> const& obtain);
  Path precompiled_header(PluginSource const& source, Toolchain const& toolchain);
  BuildOrder order_for_source(PluginSource const& source, Toolchain const& toolchain);
  BuiltTree make_revision(Project const& project, Snapshot const& snapshot, BuildSite const& site,
                          std::string const& subject, bool may_be_too_old);
  BuiltTree build_from_own_files(Project const& project, Snapshot const& snapshot,
                                 BuildSite const& site);
  bool differs_from_working_tree(Snapshot const& snapshot, std::string const& path);
  CleanBuilds& clean_builds();
  Snapshots& snapshots(Project const& project);
  Snapshot snapshot_of(Project const& project, Revision& revision);

  BuildEvents events_;
  PinnedBuilds pinned_;
  std::optional<CleanBuilds> clean_builds_;
  std::optional<Snapshots> snapshots_;
  std::map<std::string, Path> precompiled_headers_;  // by all that they depend on
};

}  // namespace benchdock::host
