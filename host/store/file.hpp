// The results file.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

inline constexpr int results_version = 1;

/// Strict JSON, with one result or comparison on each line; or all on one.
std::string write_results(Results const& results, bool one_line = false);

/// Throws InputError, naming `source`, for anything but a whole results file.
Results parse_results(std::string_view text, std::string const& source);

Results read_results(Path const& path);

}  // namespace benchdock::host
