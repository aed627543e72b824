// Checks an implementation at the timed shapes on values that the op's author never asked for
// there.
#pragma once

#include <set>

#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// All functions throw Error with BD_WRONG for a wrong answer.
class OtherValues {
 public:
  explicit OtherValues(Examinee& examinee) : examinee_(examinee) {}

  /// Fills the timed shapes with elements drawn from a trial's arguments, unless an earlier trial
  /// had about the same range. Throws Error with BD_SKIPPED if the implementation declines them.
  void try_values_of(HeldValue const& trial);

  /// Repeats the timed input, and then changes one element of it.
  void try_one_change();

 private:
  using Answer = GuessedInput::Answer;

  bool refill_from(HeldValue const& source);

  Examinee& examinee_;
  GuessedInput guess_ = examinee_.guess_from(examinee_.timed().arguments());
  Random random_{examinee_.seed()};
  std::set<std::vector<int>> tried_ranges_;
};

}  // namespace benchdock::host
