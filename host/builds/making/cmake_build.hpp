// Configures and builds a CMake project, and learns its outputs from CMake's file API.
#pragma once

#include "builds/making/build_log.hpp"
#include "model/recipe.hpp"

namespace benchdock::host {

struct CMakeOutcome {
  std::vector<Path> files;  // its executables, and its shared and module libraries
  std::vector<std::string>
      hints;  // options that are off and targets that were not built, if they look like benchmarks
  std::vector<std::string> missing_targets;  // those of the recipe that this revision lacks
};

/// Throws BuildFailed.
CMakeOutcome build_with_cmake(Path const& source, Path const& build, Recipe const& recipe,
                              Environment const& variables, BuildLog& log);

}  // namespace benchdock::host
