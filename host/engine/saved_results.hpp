// Opens saved results for a front end.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Reads a results file, with its journal if the run did not finish, or Google Benchmark's JSON.
/// Throws InputError.
Results load_results(Path const& path);

}  // namespace benchdock::host
