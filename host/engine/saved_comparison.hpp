// Compares sides that are results files instead of builds.
#pragma once

#include "engine/request.hpp"
#include "engine/services.hpp"

namespace benchdock::host {

/// Returns whether there are sides and all of them are results files. Throws InputError if only
/// some are.
bool are_results_files(std::vector<std::string> const& sides);

/// Compares the files, and saves the comparison if the request names an output file. Only the
/// filters, the settings and the gate's rules of the request's selection apply.
Results compare_results_files(RunRequest const& request, Services const& services);

}  // namespace benchdock::host
