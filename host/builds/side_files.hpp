// Finds the shared objects of each side: its plugins, and the libraries that they may need.
#pragma once

#include <optional>

#include "builds/side_path.hpp"

namespace benchdock::host {

struct SideFiles {
  Path folder;  // the side itself, or the folder of its first file; empty if it has none
  bool is_folder = false;
  std::vector<Path> shared_objects;  // the shallowest first, and then by name
  bool may_be_empty = false;         // a revision may be older than the first benchmark
};

/// Searches each side that is a folder, to any depth. It leaves out what belongs to another side.
/// Throws InputError if a subfolder cannot be read, since it might hold a plugin.
std::vector<SideFiles> find_side_files(std::vector<SidePath> const& sides);

/// Returns the files under `top` whose paths pass the test, the shallowest first. It leaves out the
/// paths in `others`. Throws InputError if a subfolder cannot be read.
std::vector<Path> files_under(Path const& top, bool (*is_wanted)(Path const&),
                              std::vector<Path> const& others = {});

/// Returns whether the file is an object, a library or a program.
bool is_compiled(Path const& file);

/// Returns whether the file has a plugin's note.
bool is_plugin_file(Path const& file);

/// Returns the file's GNU build id, or an empty string if it has none or cannot be read.
std::string build_id_of(Path const& file);

/// Returns the folders in the file's RUNPATH or RPATH, with $ORIGIN replaced.
std::vector<Path> library_folders_of(Path const& file);

/// If a worker of `side` has loaded a file of another side, returns its own side's differing file
/// at the same place, if there is one.
std::optional<Path> copy_passed_over(std::vector<SideFiles> const& sides, std::size_t side,
                                     Path const& loaded);

/// Returns whether two files are copies of one build, by their build ids or else by their bytes.
bool is_same_build(Path const& one, Path const& other);

}  // namespace benchdock::host
