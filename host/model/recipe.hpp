// What a manifest says about building a project, and about the sides to compare.
#pragma once

#include "support/node.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// A manifest's `build` section. Its paths start from the project's source folder.
struct Recipe {
  Path manifest_folder;
  std::optional<Path> source;  // the source folder, if the manifest names it
  std::vector<std::string> cmake;
  std::vector<std::string> targets;
  std::string command;
  std::vector<std::string> outputs;
  std::vector<std::string> overlay;
  std::optional<std::int64_t> layouts;
};

/// The compiler that a side is built with. An empty member stands for the default.
struct CompilerChoice {
  std::string compiler;
  std::string flags;

  bool operator==(CompilerChoice const&) const = default;
};

/// One item of a manifest's `sides`.
struct NamedSide {
  std::string name;
  NodePtr from;  // another side, as on the command line; may be null
  CompilerChoice compiler;
  Environment variables;  // for its workers
};

}  // namespace benchdock::host
