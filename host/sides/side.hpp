// What a side has resolved to: files on disk, and the plugins and programs among them.
#pragma once

#include <map>

#include "builds/making/built_tree.hpp"
#include "model/history.hpp"
#include "model/plugin_file.hpp"
#include "model/recipe.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// The shared libraries that a side's plugins and programs need.
struct OwnLibraries {
  /// The folders that the side's workers must search first.
  std::vector<Path> folders;
  /// The side's copies of each library, by the name that its users ask for.
  std::multimap<std::string, Path> copies;
  /// The file that each library's name leads to, whether or not it is the side's own.
  std::map<std::string, Path> resolved;
};

/// A command that compares nothing has one side: a selection with no label.
struct Side {
  /// A `selection` finds its plugins as the request and the search path say. A `file` is a plugin
  /// or a program, and `sources` were compiled as plugins.
  enum class Kind { selection, file, folder, sources, revision };

  std::string label;
  Kind kind = Kind::selection;
  Path path;              // the file, the folder, or the folder of the revision's build
  Environment variables;  // for its workers
  CompilerChoice compiler;
  std::vector<Path> compiled;      // the plugins from the side's own sources
  std::vector<Path> more_plugins;  // those from sources that the request adds to every side

  // These are set for a revision.
  std::optional<Revision> revision;
  BuiltTree build;
  Path repository;      // the top of the user's own files
  Path working_folder;  // where its workers start

  // find_contents sets these.
  std::vector<Path> shared_objects;  // the shallowest first, and then by name
  std::vector<PluginFile> plugins;   // one for each name
  std::vector<PluginFile> programs;  // with the commands, each in the form of a plugin
  OwnLibraries libraries;

  bool is_folder() const { return kind == Kind::folder || kind == Kind::revision; }

  /// Returns the side itself, or the folder of its first file. It is empty if there is none.
  Path folder() const {
    if (is_folder()) return path;
    return (compiled.empty() ? path : compiled.front()).parent_path();
  }
};

}  // namespace benchdock::host
