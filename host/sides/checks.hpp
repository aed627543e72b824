// Checks that each side has loaded its own files, and that those really differ between the sides.
#pragma once

#include "model/results.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Returns whether a file that a worker has loaded is one of the side's plugins or libraries.
bool is_own_file(Path const& file, Side const& side);

/// Throws InputError if the plugin has loaded another build of a library than its side's own copy.
void require_own_libraries(PluginRecord const& plugin, OwnLibraries const& own);

/// Returns a message if a worker of `side`, which is one of `sides`, has loaded somebody else's
/// file in place of its own.
std::optional<std::string> find_mix_up(std::vector<Side> const& sides, Side const& side,
                                       std::vector<LoadedFile> const& files);

/// Returns warnings about sides that are the same build, that share a file which may be part of the
/// change, or that have no benchmarks.
std::vector<std::string> warnings_about_sides(std::vector<Side> const& sides,
                                              std::vector<PluginRecord> const& plugins);

}  // namespace benchdock::host
