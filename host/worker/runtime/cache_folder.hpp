// The folder behind state.cache_dir().
#pragma once

#include "model/description.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// $XDG_CACHE_HOME/benchdock/PLUGIN/BUILD_ID, so that a new build never reads an old one's files.
/// It removes the folders of other builds that have gone unused for a week.
Path make_cache_folder(PluginInfo const& plugin);

}  // namespace benchdock::host
