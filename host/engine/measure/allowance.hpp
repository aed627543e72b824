// Decides how long the workers of each round measure, and when a group's time is up.
#pragma once

#include "model/samples.hpp"
#include "model/settings.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// A full-length worker measures for the `time` setting divided by this number.
inline constexpr double workers_in_time = 20;

class Allowance {
 public:
  /// Each member gets `share` of the setting `time`.
  Allowance(Settings const& settings, std::size_t members, double share = 1);

  /// Returns the share of the group's time that is used. It is 1 or more once the time is up.
  double share_used(std::span<Samples const> members) const;

  /// Returns the measuring time that these members may use together while they are unsettled.
  Seconds total(std::span<Samples const> members) const;

  /// Returns how long each worker measures in the next round, which has `workers` workers, and
  /// counts that time as used. It keeps to `longest`, unless the workers would be too short to use.
  Seconds next_round(std::span<Samples const> members, std::size_t workers,
                     Seconds longest = Seconds::max());

  /// Returns how many more rounds a verdict that is at stake may get, after those so far.
  double rounds_at_stake(Stake stake, std::span<Samples const> members, std::size_t rounds,
                         bool are_long) const;

  /// Returns how long a long run lasts. A default run of Google Benchmark is as long.
  Seconds long_run() const { return time_ / 2; }

 private:
  Seconds time_;
  Seconds granted_{};
};

}  // namespace benchdock::host
