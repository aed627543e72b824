// The errors that only the engine throws.
#pragma once

#include "model/results.hpp"
#include "support/error.hpp"

namespace benchdock::host {

/// What the user can do about a refused request. How to do it depends on the front end, so the
/// front end puts it into words.
enum class Remedy {
  select_something,  // name a manifest, a filter or a plugin
  list_cases,        // look at which cases there are
  compare_builds,    // give the two files as sides of a comparison
  separate_kinds,    // give only builds, or only results files, as sides
  start_again,       // do not resume
  resume_here,       // resume without Slurm, or start again
  rejoin_job,        // resume, or cancel the Slurm job
  move_output,       // choose another place for the results file
};

struct RequestRefused : InputError {
  RequestRefused(std::string const& cause, Remedy way_out) : InputError(cause), remedy(way_out) {}

  Remedy remedy;
};

/// The run could not go on, or its results could not be saved. It carries what was measured, so
/// that the front end can still show it.
struct RunError : std::runtime_error {
  RunError(std::vector<std::string> all_causes, Results so_far, bool saved)
      : std::runtime_error(all_causes.front()),
        causes(std::move(all_causes)),
        results(std::move(so_far)),
        is_saved(saved) {}

  std::vector<std::string> causes;
  Results results;
  bool is_saved;
};

}  // namespace benchdock::host
