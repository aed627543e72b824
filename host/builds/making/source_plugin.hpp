// Compiles one source file as a plugin.
#pragma once

#include "builds/making/build_log.hpp"
#include "builds/making/toolchain.hpp"

namespace benchdock::host {

/// A script is treated as a source that needs no compiling. Only the file's name is looked at.
bool is_source_or_script(Path const& file);

/// Returns whether the file is a source that defines a plugin, and not some helper beside one.
bool is_plugin_source(Path const& file);

/// Returns a key that changes whenever the plugin would, as it covers every included file. Returns
/// nothing if the source cannot be preprocessed.
std::optional<std::string> source_key(Path const& source, Toolchain const& toolchain);

/// Builds `plugin` with its code layouts, optimised as CMake's Release is. Relative paths in flags
/// start from `folder`, or from the current folder if that is empty. Throws BuildFailed.
void compile_plugin(Path const& source, Path const& plugin, Toolchain const& toolchain,
                    std::size_t layouts, BuildLog& log, Path const& folder = {});

}  // namespace benchdock::host
