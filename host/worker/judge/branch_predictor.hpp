// Makes the processor forget what it has learnt about a program's branches.
#pragma once

#include <array>
#include <cstdint>

namespace benchdock::host {

/// A small sort that the predictor is taught, so as to see later how much of it is left.
class PredictorWitness {
 public:
  PredictorWitness();

  /// Each of these runs the sort, and so is good for one use.
  bool was_forgotten() const;
  double share_forgotten() const;

 private:
  double time_sort() const;

  std::array<std::uint32_t, 300> keys_{};
  double unseen_ns_;
  double learnt_ns_;
};

/// Takes a millisecond or two, and touches hardly any memory.
void scramble_branch_predictor();

/// Returns the share of the predictor's gain that scrambling takes away on this processor, from 0.2
/// to 1. The first call measures that.
double scrambled_share();

}  // namespace benchdock::host
