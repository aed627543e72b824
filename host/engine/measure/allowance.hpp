// Decides how long the workers of each round measure, and when a group's time is up.
#pragma once

#include "model/samples.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// A full-length worker measures for the `time` setting divided by this number.
inline constexpr double workers_in_time = 20;

/// Workers have their full length for at least this many rounds.
inline constexpr std::size_t full_rounds = 12;

class Allowance {
 public:
  Allowance(Settings const& settings, std::size_t members);

  /// Returns the share of the group's time that is used. It is 1 or more once the time is up.
  double share_used(std::span<Samples const> members) const;

  /// Returns the measuring time that these members may use together while they are unsettled.
  Seconds total(std::span<Samples const> members) const;

  /// Returns how long each worker measures in the next round, which has `workers` workers, and
  /// counts that time as used. It keeps to `longest`, unless the workers would be too short to use.
  Seconds next_round(std::span<Samples const> members, std::size_t workers,
                     Seconds longest = Seconds::max());

  void keep_full_length() { keeps_full_length_ = true; }

 private:
  Seconds time_;
  std::size_t min_workers_;
  std::size_t rounds_ = 0;
  Seconds granted_{};
  bool keeps_full_length_ = false;
};

}  // namespace benchdock::host
