// Opens saved results for a front end.
#pragma once

#include "model/results.hpp"
#include "store/merge.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Reads a results file, with its journal if the run did not finish, or Google Benchmark's JSON.
/// Throws InputError.
Results load_results(Path const& path);

/// Joins the shards of one plan.
Merged merge_results(std::vector<Part> parts);

}  // namespace benchdock::host
