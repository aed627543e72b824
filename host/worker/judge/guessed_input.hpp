// An input that the judge has made up. It may break a rule that only the op's author knows, so a
// wrong answer on it proves nothing until the checks that use it have ruled that out.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Runs a call of a reference. Returns false if that fails, divides by zero, overflows or makes a
/// NaN.
bool gives_proper_answer(bd_call& reference);

/// Starts as a copy of a fair input, whose elements its user then changes in place.
class GuessedInput {
 public:
  enum class Answer { right, wrong, declined, failed, invalid };

  /// It is for the same op and implementation as `like`.
  GuessedInput(bd_call const& like, HeldValue fair, Path answers);

  HeldValue const& fair() const { return fair_; }
  HeldValue const& input() const { return input_; }
  bd_call& call() { return call_; }
  void restore() const { copy_elements(fair_.raw(), input_.raw()); }

  /// Runs the implementation on the input, and applies the op's rule.
  Answer judge();
  std::string const& failure() const { return failure_; }

  /// Returns whether the last answer is further from the reference's than rounding could take it,
  /// on an input that has a proper answer.
  bool is_far_from_reference();

 private:
  HeldValue fair_;
  HeldValue input_;
  bd_call call_;
  Path answers_;
  std::string failure_;
};

}  // namespace benchdock::host
