// Compiles one source file as a plugin.
#pragma once

#include "builds/making/build_site.hpp"
#include "model/plugin_source.hpp"

namespace benchdock::host {

/// A script is treated as a source that needs no compiling. Only the file's name is looked at.
bool is_source_or_script(Path const& file);

/// Returns whether the file is a source that defines a plugin, and not some helper beside one.
bool is_plugin_source(Path const& file);

/// Builds `plugin` with its code layouts, optimised as CMake's Release is. `header` is empty, or
/// comes from precompile_header. Throws BuildFailed.
void compile_plugin(PluginSource const& source, Path const& plugin, BuildSite const& site,
                    Path const& header = {});

/// Returns the SDK's header that the source includes, such as benchdock/plugin.hpp, if including it
/// first of all would make no difference.
std::optional<std::string> header_to_precompile(PluginSource const& source);

/// Precompiles that header in the site's folder, for all sources that have the same flags. Throws
/// BuildFailed.
void precompile_header(std::string const& header, PluginSource const& source,
                       BuildSite const& site);
Path precompiled_header_in(BuildFolder const& folder);

}  // namespace benchdock::host
