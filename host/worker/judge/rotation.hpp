// A branch predictor can learn a small input by heart, which makes a kernel that branches on its
// data several times faster than it would be in use. So such calls are timed on many inputs in
// turn.
#pragma once

#include <set>

#include <benchdock/random.hpp>

#include "worker/judge/input_swapper.hpp"
#include "worker/judge/spot_check.hpp"

namespace benchdock::host {

/// Gathers the inputs that a case makes from different seeds.
class InputCollection {
 public:
  /// The seeds follow from the setting, so that both sides of a comparison get the same inputs.
  explicit InputCollection(std::int64_t seed) : seed_(seed), seeds_(seed) {}

  /// The later ones have 31 bits, since a case may keep its seed in an int.
  std::int64_t next_seed() {
    return std::exchange(seed_, static_cast<std::int64_t>(seeds_() >> 33U));
  }

  /// Returns whether a further input would be of use.
  bool add(bd_call const& call);

  /// Writes no file unless there is something to rotate.
  void save(Path const& file) const;

 private:
  std::int64_t seed_;
  Random seeds_;
  std::vector<HeldValue> inputs_;
  std::set<std::size_t> hashes_;
  std::size_t elements_ = 0;
  std::size_t misfits_ = 0;
};

/// Has a call on the CPU run on the inputs of such a collection. The call has its own arguments
/// again once this is gone, and must then run before its outputs are read.
class Rotation {
 public:
  Rotation(bd_call& call, Path const& file);

  /// It is 0 if the file is missing, or if its inputs do not fit the call.
  std::size_t inputs() const { return list_items(inputs_.raw()).size(); }

  /// Runs the call `count` times. The clock is stopped while each input is put in place. `check`
  /// may be null.
  void run(std::int64_t count, std::function<void(bool)> const& set_clock, SpotCheck* check);

  /// Judges the outputs of the latest call, and throws Error if they are wrong.
  void check_latest() const;

  /// Returns whether the call is clearly faster on an input that is repeated.
  bool changes_time();

 private:
  double time_on(std::size_t input);
  bool seems_to_learn(std::size_t count);

  bd_call& call_;
  InputSwapper swapper_;
  HeldValue inputs_;
  std::size_t latest_ = 0;
  std::size_t passing_ = 0;
};

}  // namespace benchdock::host
