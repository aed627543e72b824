// Gives a call one input after another, in the same memory wherever the shapes allow.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// The call has its own arguments again once this is gone.
class InputSwapper {
 public:
  explicit InputSwapper(bd_call& call);
  InputSwapper(InputSwapper const&) = delete;
  InputSwapper& operator=(InputSwapper const&) = delete;
  ~InputSwapper();

  HeldValue const& timed_input() const { return saved_; }

  void load(HeldValue const& input);

  /// Is quicker, for a call on the CPU. The input must be like the timed one in all but its
  /// elements, as must the one that was loaded last.
  void load_alike(HeldValue const& input) const { copy_elements(input.raw(), slots_.raw()); }

 private:
  bd_call& call_;
  HeldValue own_;
  HeldValue saved_;
  HeldValue slots_;
};

}  // namespace benchdock::host
