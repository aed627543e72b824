// Converts Results to and from the JSON of a results file.
#pragma once

#include "model/results.hpp"
#include "support/json.hpp"

namespace benchdock::host {

inline constexpr char const* results_format = "benchdock-results";
inline constexpr int results_version = 1;

/// Returns strict JSON with one result or comparison on each line, unless `one_line` is set.
std::string write_results(Results const& results, bool one_line = false);

/// Reads a document whose format and version the caller has checked. Throws DecodeError.
Results decode_results(Json const& json);

}  // namespace benchdock::host
