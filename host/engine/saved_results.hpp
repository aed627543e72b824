// Opens saved results for a front end.
#pragma once

#include "model/results.hpp"
#include "store/merge.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Reads a results file, with its journal if the run did not finish, or Google Benchmark's JSON.
/// Throws InputError.
Results load_results(Path const& path);

/// Reads the files for a report. A folder stands for the store that it is. Several links of a store
/// become one history, and other results stay as they are. Throws InputError.
std::vector<Results> load_for_report(std::vector<Path> const& paths);

/// Joins the shards of one plan.
Merged merge_results(std::vector<Part> parts);

}  // namespace benchdock::host
