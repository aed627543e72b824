// Checks an implementation at the timed shapes on values that the op's author never asked for
// there. Such an input may break a rule that only the author knows, so each check allows for that.
#pragma once

#include <benchdock/random.hpp>
#include <set>

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// All functions throw Error with BD_WRONG for a wrong answer.
class OtherValues {
 public:
  OtherValues(bd_call const& timed, std::uint64_t seed, Path answers);

  /// Fills the timed shapes with elements drawn from a trial's arguments, unless an earlier trial
  /// had about the same range. Throws Error with BD_SKIPPED if the implementation declines them.
  void try_values_of(HeldValue const& trial);

  /// Repeats the timed input, and then changes one element of it.
  void try_one_change();

 private:
  enum class Answer { right, wrong, declined, invalid };

  bool may_replace(AnyTensor const& tensor) const;
  bool refill_from(HeldValue const& source, std::uint64_t seed);
  Answer judge();
  bool is_far_from_reference();
  bool order_matters();

  HeldValue timed_;
  HeldValue input_;
  bd_call call_;
  Random random_;
  Path answers_;
  std::set<std::vector<int>> tried_ranges_;
  std::string failure_;
};

}  // namespace benchdock::host
