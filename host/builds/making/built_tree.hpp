// The record of a finished build: what it made, what it read, and how it left its folder.
#pragma once

#include <optional>
#include <vector>

#include "builds/build_folder.hpp"
#include "builds/stamps.hpp"

namespace benchdock::host {

struct BuiltTree {
  BuildFolder folder;
  std::vector<Path> plugins;
  std::vector<Path> libraries;
  std::vector<Path> executables;     // those that have benchmarks, or that the user names
  std::vector<std::string> hints;    // what might make a CMake project build its benchmarks
  std::vector<std::string> missing;  // the recipe's targets and outputs that this revision lacks
  std::string source_digest;         // of a revision's files
  Stamps outside_files;              // the digests of those that it wrote outside its folder
  bool has_failed = false;  // but it need not build, as it is older than the first benchmark
};

/// All that a build depended on besides its key.
struct BuildInputs {
  std::string conditions;  // a digest of the environment, the compilers and the like
  Stamps files;
};

/// Marks the build as finished. Without `inputs`, no other command will reuse it. These two throw
/// InputError.
void save_built_tree(BuiltTree const& tree, std::optional<BuildInputs> const& inputs);
BuiltTree read_built_tree(BuildFolder const& folder);

/// Returns whether a build is finished, and would come out the same if it were made again now.
bool is_up_to_date(BuildFolder const& folder, std::string const& conditions);

/// Returns the files that runs have added to the build's folder, with each folder before its
/// contents. Returns nothing if the build is unfinished, or if a run has changed or removed one of
/// its files.
std::optional<std::vector<Path>> files_left_by_runs(BuildFolder const& folder);

/// Returns a text that changes whenever the folder is built again.
std::string edition_of(BuildFolder const& folder);

}  // namespace benchdock::host
