// Compares sides that are results files instead of builds.
#pragma once

#include "builds/side_paths.hpp"
#include "engine/request.hpp"
#include "engine/services.hpp"

namespace benchdock::host {

/// False if there are no sides. Throws InputError if only some of them are results files.
bool are_results_files(std::vector<SidePath> const& sides);

/// Of the request's selection, only the filters and the settings apply.
Results compare_results_files(RunRequest const& request, std::vector<SidePath> const& sides,
                              Services const& services);

}  // namespace benchdock::host
