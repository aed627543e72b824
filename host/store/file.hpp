// The results file.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Throws InputError, naming `source`, for anything but a whole results file.
Results parse_results(std::string_view text, std::string const& source);

Results read_results(Path const& path);

}  // namespace benchdock::host
