// Finds a finished build that is still right, or else makes it anew in an empty folder.
#pragma once

#include <future>
#include <mutex>

#include "builds/making/build_cache.hpp"
#include "builds/making/build_site.hpp"
#include "builds/making/built_tree.hpp"
#include "support/digest.hpp"

namespace benchdock::host {

struct BuildOrder {
  /// Chooses the folder. It leaves out what differs between the machines of one CI job, because a
  /// build may hold its folder's path, and shards can be merged only if their builds are equal.
  Digest key;
  /// Is checked before a build is reused, as are its environment and the files that it read.
  Digest conditions;

  std::string verb;     // as in "building", which the subject follows
  std::string subject;  // names what is built, in messages
  std::string description;
  Path repository;  // empty for a source

  std::size_t layouts = 1;
  Words executables;  // see WrapperSettings
  Words ignored;      // folders whose files are no inputs

  /// Builds in the site's empty folder. It may be called twice, and may throw.
  std::function<BuiltTree(BuildSite const&)> make;
};

/// A build that this object has returned stays on disk while the object lives.
class CleanBuilds {
 public:
  explicit CleanBuilds(BuildEvents const& events);

  BuildCache const& cache() const { return cache_; }

  /// Returns the build, with its folder as the build left it. Throws InputError.
  BuiltTree obtain(BuildOrder order, Toolchain const& toolchain);

  /// Does the same for builds of one file each, on all cores. They do without the compiler cache,
  /// which serves one build at a time. Each future is ready, and may throw as `obtain` does.
  std::vector<std::future<BuiltTree>> obtain_all(std::vector<BuildOrder> orders,
                                                 Toolchain const& toolchain);

 private:
  /// A `littered` build has files that runs have added.
  enum class State { ready, littered, unusable };

  /// Returns the build if it is ready. Otherwise `settings` then has a folder that is claimed for
  /// it, and `lock` is the one for building.
  std::optional<BuiltTree> find_or_claim(BuildOrder& order, Toolchain const& toolchain,
                                         WrapperSettings& settings, Descriptor& lock);
  State inspect(BuildFolder const& folder, std::string const& conditions);
  BuiltTree build(BuildOrder const& order, Toolchain const& toolchain, WrapperSettings settings,
                  bool is_watched, BuildEvents const& events);
  void add_compiler_cache(WrapperSettings& settings);
  void say_once(std::string const& notice);

  BuildEvents const& events_;
  BuildCache cache_;
  std::string surroundings_;  // a digest of what all builds depend on
  std::mutex mutex_;          // for what builds do with `events_`, and with the members that follow
  std::set<Path> made_;       // by this command, which may use them again even if no other may
  std::set<std::string> said_;
};

}  // namespace benchdock::host
