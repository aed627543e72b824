// The folder behind state.cache_dir().
#pragma once

#include "model/description.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Makes and returns $XDG_CACHE_HOME/benchdock/PLUGIN/BUILD_ID. The build id keeps a new build from
/// reading an old build's files. Also removes the folders of builds that were not used for a week.
Path make_cache_folder(PluginInfo const& plugin);

}  // namespace benchdock::host
