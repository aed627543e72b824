// Reads Google Benchmark's JSON as results.
#pragma once

#include "model/results.hpp"
#include "support/json.hpp"

namespace benchdock::host {

/// With null for the NaN and Infinity that Google Benchmark writes, and JSON does not allow.
std::string without_bare_words(std::string_view text);

bool is_gbench_document(Json const& json);

/// One result for each benchmark, with its repetitions as the samples. The times have no intervals
/// yet; the engine's load_results adds them. Throws DecodeError.
Results read_gbench_document(Json const& json);

/// Whether the run was read from Google Benchmark's JSON.
bool is_imported(Results const& run);

/// Gives results that came from Google Benchmark the ids that their names have in another of the
/// runs, since a program, its next build and its plugin may all be called differently.
void align_gbench_names(std::vector<Results>& runs);

}  // namespace benchdock::host
