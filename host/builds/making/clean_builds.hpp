// Finds a finished build that is still right, or else makes it anew in an empty folder.
#pragma once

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
  explicit CleanBuilds(BuildEvents const& events) : events_(events), cache_(events) {}

  BuildCache const& cache() const { return cache_; }

  /// Returns the build, with its folder as the build left it. Throws InputError.
  BuiltTree obtain(BuildOrder order, Toolchain const& toolchain);

 private:
  /// A `littered` build has files that runs have added.
  enum class State { ready, littered, unusable };

  State inspect(BuildFolder const& folder, std::string const& conditions);
  BuiltTree build(BuildOrder const& order, Toolchain const& toolchain, WrapperSettings settings,
                  bool is_watched);
  void add_compiler_cache(WrapperSettings& settings);
  void say_once(std::string const& notice);

  BuildEvents const& events_;
  BuildCache cache_;
  std::set<Path> made_;  // by this command, which may use them again even if no other may
  std::set<std::string> said_;
};

}  // namespace benchdock::host
