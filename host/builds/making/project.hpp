// Finds out where a project lies in its repository, and how it is built.
#pragma once

#include <functional>
#include <set>
#include "builds/git/repository.hpp"
#include "model/plugin_source.hpp"
#include "model/recipe.hpp"

namespace benchdock::host {

struct Project {
  Repository repository;
  Path folder;  // its source folder, as a path from the top of the repository
  Recipe recipe;
  /// Sources to compile as plugins, one by one. The file and the folder of each are paths from the
  /// top of the repository, unless the folder lies outside.
  std::vector<PluginSource> sources;
  /// The file names of the executables that the user's programs and commands may mean.
  std::set<std::string> named_executables;
  /// Returns whether an executable has benchmarks. `harnesses` tells one such test from another.
  std::function<bool(Path const&)> has_benchmarks;
  std::string harnesses;
  bool has_own_build = true;  // false if those sources are all that is built

  /// Turns a path of the recipe into one from the top. Throws InputError if it leads outside.
  std::string from_top(std::string const& path) const;
};

/// Returns the benchdock.yaml in the current folder or the nearest one above it, up to the top of
/// the repository.
std::optional<Path> find_default_manifest();

/// Returns the project that the current folder lies in. `sources` are those that the user selected;
/// the ones in the repository are taken from each revision. `may_need_no_build` is for commands,
/// which may be scripts. Throws InputError.
Project find_project(Repository repository, std::optional<Recipe> const& recipe,
                     std::vector<PluginSource> const& sources, bool may_need_no_build);

}  // namespace benchdock::host
