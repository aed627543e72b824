// Lists the shared libraries in this process, with the build ids of the copies in memory.
#pragma once

#include "model/description.hpp"

namespace benchdock::host {

std::vector<LoadedFile> mapped_files();

/// Returns the loaded libraries that are not in `earlier`.
std::vector<LoadedFile> mapped_since(std::vector<LoadedFile> const& earlier);

/// Returns whether this process has loaded the CUDA driver.
bool has_cuda_driver();

}  // namespace benchdock::host
