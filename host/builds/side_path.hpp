// One side of a comparison, as files on disk.
#pragma once

#include "model/history.hpp"
#include "support/process.hpp"

namespace benchdock::host {

struct SidePath {
  std::string label;
  Path path;  // a plugin, a folder or a results file; empty if the side has only `files`
  /// The side's shared objects, if they are known, as after a build. `path` is then not searched.
  std::optional<std::vector<Path>> files;
  std::vector<Path> more_plugins;  // compiled from the sources that the request selects
  bool is_selection = false;       // it finds its plugins as `run` would
  Environment variables;           // for its workers

  // These are set if the side is a revision.
  std::optional<Revision> revision;
  Path working_folder;
  std::vector<Path> executables;  // those of its build that have benchmarks, or that the user names
  std::vector<std::string> build_hints;
  Path repository;  // the top of the user's own files, which `source` is a copy of
  Path source;
  Path workspace;  // where it was built
};

}  // namespace benchdock::host
