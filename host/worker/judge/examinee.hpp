// What the checks of an examination share: the inputs that the op's author has made, what those
// show to be fair, and which of their unstated rules the implementation relies on.
#pragma once

#include "model/task.hpp"
#include "worker/judge/fair_values.hpp"
#include "worker/judge/guessed_input.hpp"
#include "worker/judge/size_rules.hpp"

namespace benchdock::host {

struct FairInput {
  std::string name;
  HeldValue arguments;
  std::int64_t trial = 0;  // its index, if it is one
};

class Examinee {
 public:
  /// These are the kinds of reliance.hpp. To ask about one is to ask about those before it too.
  enum class Reliance { on_order, on_values, on_variety };

  Examinee(bd_call& timed, CaseTask const& task);

  bd_call& timed() const { return timed_; }
  std::uint64_t seed() const { return seed_; }
  Path const& answers() const { return answers_; }
  FairValuesByArgument const& known() const { return known_; }
  SizeRules const& rules() const { return rules_; }

  /// Has the timed input, unless that cannot be copied.
  std::span<FairInput const> timed_input() const { return timed_input_; }
  /// Has the trials whose shapes are not the timed ones.
  std::span<FairInput const> small_trials() const { return small_trials_; }
  /// Has the indices of the other trials, such as those of `values`.
  std::span<std::int64_t const> timed_trials() const { return timed_trials_; }
  bool has_integer_outputs() const { return has_integer_outputs_; }

  /// Calls `visit` with each trial that can be copied. Its input is valid only during the call.
  void for_each_trial(std::uint64_t seed, std::function<void(FairInput const&)> const& visit) const;
  /// Returns a copy of a trial's input for that seed, unless it makes none or fails.
  std::optional<HeldValue> redraw(std::int64_t trial, std::uint64_t seed) const;
  bool has_timed_shapes(HeldValue const& arguments) const;

  GuessedInput guess_from(HeldValue const& arguments) const {
    return {timed_, arguments, answers_};
  }

  /// Judges a guess whose elements were changed. One that breaks a rule of sizes is invalid, as
  /// with an index that is too large.
  GuessedInput::Answer judge(GuessedInput& guess) const;

  /// These ask about the arguments whose elements differ between two inputs, or about all.
  bool relies_on_changed(Reliance reliance, HeldValue const& fair, HeldValue const& changed);
  bool relies_on_any(Reliance reliance);

 private:
  bool relies(Reliance reliance, std::size_t argument);

  bd_call& timed_;
  std::uint64_t seed_;
  Path answers_;
  bool has_integer_outputs_;
  FairValuesByArgument known_;
  SizeRules rules_;
  std::vector<FairInput> timed_input_;
  std::vector<FairInput> small_trials_;
  std::vector<std::int64_t> timed_trials_;
  std::map<std::pair<std::size_t, std::size_t>, bool> reliances_;  // by kind and argument
};

}  // namespace benchdock::host
