// Tells what a built file is, and which build of it, without loading it.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// Returns whether the file is an object, a library or a program.
bool is_compiled(Path const& file);

/// Returns whether the file has a plugin's note.
bool is_plugin_file(Path const& file);

/// Returns the file's GNU build id, or an empty string if it has none or cannot be read.
std::string build_id_of(Path const& file);

/// Returns the folders in the file's RUNPATH or RPATH, with $ORIGIN replaced.
std::vector<Path> library_folders_of(Path const& file);

/// Returns whether two files are copies of one build, by their build ids or else by their bytes.
bool is_same_build(Path const& one, Path const& other);

}  // namespace benchdock::host
