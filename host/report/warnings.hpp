// Gathers the warnings of a run's results, so that a report shows each only once.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct SharedWarning {
  std::string_view text;
  std::vector<std::string> names;  // of the first few results that have it
  std::size_t more = 0;            // the number of further ones
};

/// Returns the warnings in order of first appearance. They point into `run`.
std::vector<SharedWarning> result_warnings(Results const& run);

/// Returns the part of a warning that stays the same when only its figures differ.
std::string_view kind_of_warning(std::string_view text);

/// Shortens each path into benchdock's cache to what follows the folder of its build.
std::string without_cache_paths(std::string text);

/// Returns what a warning has found, without the advice after its last semicolon. That advice is
/// for somebody at a terminal.
std::string_view without_advice(std::string_view text);

}  // namespace benchdock::host
