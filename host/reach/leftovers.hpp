// Finds whether two sides differ in anything that a rare path could use.
#pragma once

#include "reach/side_trees.hpp"

namespace benchdock::host {

/// `programs` are such as a project's tests, and none of the benchmarks' own code can start one.
enum class Leftovers { none, programs, code_or_data };

/// `have_changed` has the answer for the files that have fingerprints.
Leftovers find_leftovers(SideTrees& trees, FileContents& contents,
                         std::map<FilePair, bool> const& have_changed);

}  // namespace benchdock::host
