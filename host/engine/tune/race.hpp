// Narrows the variants of one group down to a few finalists, in heats that are ever longer. The
// heats check only the answer to the timed input, so their times choose the finalists, and no more.
#pragma once

#include "engine/measure/round_runner.hpp"

namespace benchdock::host {

/// The indices of some of a group's members.
using Entrants = std::vector<std::size_t>;

/// Returns a group with only those members, which are compared with the fastest of them.
Group part_of(Group const& group, Entrants const& entrants);

class Race {
 public:
  Race(Group const& group, Launcher& launcher);

  /// Runs the first heat, which has every member.
  void glance();
  Seconds glance_time() const { return glance_time_; }

  /// Returns the times in the first heat over the best there, for the members that are still in.
  std::map<std::size_t, double> glanced_ratios() const;

  /// Runs the further heats, as far as they are expected to be over by `end`. Returns the
  /// finalists, with the fastest first. There are none if all members have failed.
  Entrants narrow(Clock::time_point end);

  /// Keeps the member out of further heats and finals. `samples` say why, if it has failed here.
  void withdraw(std::size_t member) { is_withdrawn_[member] = true; }
  void withdraw(std::size_t member, Samples samples);

  /// Returns the result of a member that is no finalist. Its time keeps its proportion to that of
  /// `winner`, which is the result of member `winner_index`, if there is one.
  Result result_of_loser(std::size_t member, std::size_t winner_index, Result const* winner) const;

  Samples const& samples_of(std::size_t member) const { return samples_[member]; }
  Group const& group() const { return group_; }
  Precautions const& precautions() const { return precautions_; }
  std::shared_ptr<OpInputs> const& inputs() const { return inputs_; }

 private:
  struct Heat;
  using Times = std::map<std::size_t, double>;  // by member

  bool is_in(std::size_t member) const {
    return !is_withdrawn_[member] && samples_[member].is_ok();
  }
  Times run(Heat const& heat, Entrants const& entrants);
  Seconds expected_time(Heat const& heat, std::size_t entrants) const;
  Entrants survivors(Times const& times, Heat const& heat) const;

  Group const& group_;
  Launcher& launcher_;
  Precautions precautions_;
  std::shared_ptr<OpInputs> inputs_ = std::make_shared<OpInputs>(group_);
  std::vector<Times> heats_;
  Seconds glance_time_{};
  std::vector<Samples> samples_;  // of each member's latest heat
  std::vector<bool> is_withdrawn_;
};

}  // namespace benchdock::host
