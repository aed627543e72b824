// The inputs and the branches that the cases choose among.
#pragma once

#include "choose_fastest/choose.hpp"

namespace choose_fastest {

struct Workload {
  pipeline::Stream input;
  std::vector<Branch> branches;
  Settings settings = {};
};

/// 0..999999 repeated. Adds 1 and then makes batches of 100, or the other way round.
Workload map_batch();

/// Two branches that pass 0, 1, 2 and so on, one `slowdown` times as slowly as the other. The first
/// element takes as long as 500 others.
Workload skew(std::int64_t slow_branch, std::int64_t slowdown);

/// Two such branches, of which the first is the fast one before `turn`, and the second from there.
Workload drift(std::int64_t turn, std::int64_t slowdown);

}  // namespace choose_fastest
