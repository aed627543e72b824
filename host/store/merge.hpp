// Joins the results of shards into those of the whole plan.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct Part {
  std::string source;  // the file's name
  Results results;
};

struct Merged {
  Results results;                  // complete only if there is no problem
  std::vector<std::string> errors;  // also among its warnings
};

/// The plan is the one that most parts have, and a plugin's build likewise. A part that differs, or
/// repeats a shard, is left out. There must be at least one.
Merged merge_shards(std::vector<Part> parts);

}  // namespace benchdock::host
