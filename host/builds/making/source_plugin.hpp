// Compiles one source file as a plugin.
#pragma once

#include "builds/making/build_site.hpp"

namespace benchdock::host {

/// A script is treated as a source that needs no compiling. Only the file's name is looked at.
bool is_source_or_script(Path const& file);

/// Returns whether the file is a source that defines a plugin, and not some helper beside one.
bool is_plugin_source(Path const& file);

/// Builds `plugin` with its code layouts, optimised as CMake's Release is. Relative paths in flags
/// lead from `start`, or from the current folder if that is empty. Throws BuildFailed.
void compile_plugin(Path const& source, Path const& plugin, BuildSite const& site,
                    Path const& start = {});

}  // namespace benchdock::host
