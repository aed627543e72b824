// Builds sources and revisions, or finds their builds in the cache.
#pragma once

#include "builds/making/build_cache.hpp"
#include "builds/making/built_tree.hpp"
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
  Path build_source(Path const& source, CompilerChoice const& compiler);

  /// Builds the revision's commit, or the working tree if `revision.uncommitted` is set; that flag
  /// is then cleared if the working tree has no change. All calls must be for one project. If
  /// `may_be_too_old` is set, a commit that is older than the first benchmark need not build, and
  /// then has no plugin.
  BuiltTree build_revision(Project const& project, Revision& revision,
                           CompilerChoice const& compiler, bool may_be_too_old);

  /// Waits until no command builds, and returns a lock that keeps it so. The lock must be closed
  /// before this builder builds again.
  Descriptor hold_off_builds() const;

  PinnedBuilds const& builds() const { return builds_; }

 private:
  Path make_plugin(Path const& source, CompilerChoice const& compiler);
  BuiltTree make_tree(Project const& project, Revision& revision, CompilerChoice const& compiler,
                      bool may_be_too_old);
  BuildCache& cache();
  bool predates_benchmarks(Workspace const& workspace) const;
  Snapshot snapshot_of(Project const& project, Revision& revision);

  BuildEvents events_;
  PinnedBuilds builds_;
  std::optional<BuildCache> cache_;
  std::optional<Snapshots> snapshots_;
};

}  // namespace benchdock::host
