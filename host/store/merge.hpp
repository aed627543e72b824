// Merges the results of shards into the results of the whole plan.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// One results file to merge.
struct Part {
  std::string source;  // the file's name
  Results results;
};

struct Merged {
  Results results;                  // marked complete only if `errors` is empty
  std::vector<std::string> errors;  // these are also among the warnings in `results`
};

/// Merges the parts, of which there must be at least one. A part is left out, with an error, if it
/// repeats a shard, or if its plan or its build differs from the majority's.
Merged merge_shards(std::vector<Part> parts);

}  // namespace benchdock::host
