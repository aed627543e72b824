// Reads Google Benchmark's JSON as results.
#pragma once

#include "model/results.hpp"
#include "support/json.hpp"

namespace benchdock::host {

/// Replaces each bare NaN and Infinity with null. Google Benchmark writes these words, but JSON
/// does not allow them.
std::string replace_non_finite_literals(std::string_view text);

bool is_gbench_document(Json const& json);

/// Returns one result for each benchmark, with its repetitions as the samples. The times have no
/// intervals yet; the engine's load_results adds them. Throws DecodeError.
Results read_gbench_document(Json const& json);

/// Returns whether the run was read from Google Benchmark's JSON.
bool is_imported(Results const& run);

/// Renames imported results so that they match across runs. Each takes the id of the result with
/// the same Google Benchmark name in the first run that is not imported, or else in the first run.
/// This is needed because an id starts with the name of the program or plugin, which may differ.
void align_gbench_names(std::vector<Results>& runs);

}  // namespace benchdock::host
