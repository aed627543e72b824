// How long the workers of each round measure, and when a group's time is up.
#pragma once

#include "model/samples.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// A full worker gets this part of `time`.
inline constexpr double workers_in_time = 20;

class Budget {
 public:
  explicit Budget(Settings const& settings)
      : time_(settings.time), min_workers_(settings.processes) {}

  /// 1 or more once the time is up.
  double share_used(std::span<Samples const> members) const;

  /// The measuring time of each worker, in a round that has `seats` of them. It counts as used.
  Seconds next_round(std::span<Samples const> members, std::size_t workers);

 private:
  Seconds time_;
  std::size_t min_workers_;
  std::size_t rounds_ = 0;
  Seconds granted_{};
};

}  // namespace benchdock::host
