// The shared libraries in this process, with the build ids of what is really in memory.
#pragma once

#include "model/description.hpp"

namespace benchdock::host {

std::vector<LoadedFile> mapped_files();

/// Those that are not among `earlier`.
std::vector<LoadedFile> mapped_since(std::vector<LoadedFile> const& earlier);

}  // namespace benchdock::host
