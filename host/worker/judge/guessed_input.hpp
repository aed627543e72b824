// An input that the judge has made up. It may break a rule that only the op's author knows, so a
// wrong answer on it proves nothing until the checks that use it have ruled that out.
#pragma once

#include <benchdock/random.hpp>

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Returns the value's tensors, without the empty ones.
std::vector<AnyTensor> tensors_in(bd_value const& value);

std::byte* element_at(AnyTensor const& tensor, std::size_t index);
void swap_elements(AnyTensor const& tensor, std::size_t one, std::size_t other);
void sort_elements(AnyTensor const& tensor);

/// Puts the elements of the first tensor, and of those that have its size, in one random order.
/// None keeps its place.
void shuffle_together(std::vector<AnyTensor> const& tensors, Random& random);

/// Returns whether the elements rise along the tensor, and are too many to do so by chance.
bool is_ascending(AnyTensor const& tensor);

/// Returns whether equal elements are too common to have come about by rounding.
bool has_ties(AnyTensor const& tensor);

/// Returns whether these are integers that all differ, although chance would have made some equal.
bool is_distinct_on_purpose(AnyTensor const& tensor);

/// Returns whether these are integers that rise to the length of another of the arguments' tensors.
bool holds_offsets(AnyTensor const& tensor, bd_value const& arguments);

/// Starts as a copy of a fair input, whose elements its user then changes in place.
class GuessedInput {
 public:
  enum class Answer { right, wrong, declined, invalid };

  /// It is for the same op and implementation as `like`.
  GuessedInput(bd_call const& like, HeldValue fair, Path answers);

  HeldValue const& fair() const { return fair_; }
  HeldValue const& input() const { return input_; }
  bd_call& call() { return call_; }
  void restore() const { copy_elements(fair_.raw(), input_.raw()); }

  /// Several tensors of integers tend to describe a structure together, as offsets and indices do.
  /// So do offsets alone, and the elements of a permutation.
  bool may_take_other_values(AnyTensor const& tensor) const;

  /// Runs the implementation on the input, and applies the op's rule.
  Answer judge();
  std::string const& failure() const { return failure_; }

  /// Returns whether the last answer is further from the reference's than rounding could take it.
  bool is_far_from_reference();

 private:
  HeldValue fair_;
  HeldValue input_;
  bd_call call_;
  Path answers_;
  std::string failure_;
};

}  // namespace benchdock::host
