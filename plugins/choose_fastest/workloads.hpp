// The inputs and the branches that the cases choose among.
#pragma once

#include "choose_fastest/choose.hpp"

namespace choose_fastest {

struct Workload {
  pipeline::Stream input;
  std::vector<Branch> branches;
  Settings settings = {};
};

/// The input repeats 0..999999. One branch adds 1 and then makes batches of 100; the other makes
/// the batches first.
Workload map_batch();

/// The input is 0, 1, 2 and so on. Both branches pass it through, but `slow_branch` takes
/// `slowdown` times as long. The first input takes as long to produce as 500 outputs of the fast
/// branch.
Workload skew(std::int64_t slow_branch, std::int64_t slowdown);

/// Like `skew`, but the first branch is faster before element `turn`, and the second from there on.
Workload drift(std::int64_t turn, std::int64_t slowdown);

}  // namespace choose_fastest
