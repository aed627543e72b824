// Reads a results file, in benchdock's format or in Google Benchmark's.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Throws InputError unless the text is a valid results file. `source` names the file in the error.
Results parse_results(std::string_view text, std::string const& source);

Results read_results(Path const& path);

/// Like read_results, but may leave out the long lists, such as `results` and `comparisons`.
Results read_heading(Path const& path);

}  // namespace benchdock::host
