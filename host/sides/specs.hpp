// Tells what each of the user's words for a side stands for. It builds nothing.
#pragma once

#include "model/history.hpp"
#include "model/recipe.hpp"

namespace benchdock::host {

/// Returns the file or folder that a word of the form [LABEL=]SIDE names, if there is one.
std::optional<Path> path_named_by(std::string const& word);

/// Returns whether there are words, and each names a file or a folder.
bool are_all_paths(std::vector<std::string> const& words);

/// A side as the user has named it.
struct SideSpec {
  /// `selection` is for a named side with no `from`.
  enum class Kind { path, revision, selection };

  std::string label;
  Kind kind = Kind::selection;
  Path path;
  Revision revision;  // with `uncommitted` set, it stands for the working tree
  CompilerChoice compiler;
  Environment variables;
  bool may_be_too_old = false;  // to have a benchmark, or to build one
};

/// Returns two sides or more, with distinct labels. No words stand for all the named sides, and one
/// revision alone is compared with the working tree. Throws InputError.
std::vector<SideSpec> read_side_specs(std::vector<std::string> const& words,
                                      std::vector<NamedSide> const& named);

/// Returns the working tree of the repository around the current folder. Throws InputError.
Revision working_tree_revision();

}  // namespace benchdock::host
