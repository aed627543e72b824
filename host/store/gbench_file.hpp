// Reads Google Benchmark's JSON as results.
#pragma once

#include "model/results.hpp"
#include "support/json.hpp"

namespace benchdock::host {

/// Parses what Google Benchmark writes, which is not always JSON. Throws Json::exception.
Json parse_gbench_json(std::string_view text);

bool is_gbench_document(Json const& json);

/// Returns one result for each benchmark, with its repetitions as the samples. The times have no
/// intervals yet; the engine's load_results adds them. Throws DecodeError.
Results read_gbench_document(Json json);

/// Returns whether the run was read from Google Benchmark's JSON.
bool is_imported(Results const& run);

}  // namespace benchdock::host
