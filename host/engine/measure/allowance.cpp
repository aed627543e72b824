// Divides the `time` setting among a group's rounds.
#include "engine/measure/allowance.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// Each member of a comparison that is still unsettled may use this multiple of `time`, so a pair
/// may take five times `time` in all.
constexpr double unsettled_times = 2.5;

/// A member's whole wall time, with its set-ups and checks, may be this multiple of its measuring
/// allowance. So `time` also bounds a case whose set-up is slow.
constexpr double wall_allowance = 1.3;

/// A comparison is held up by the luck of processes and layouts, which only more workers can
/// average out. So they measure for `starts_in_a_worker` times as long as they take to start, but
/// for at least `min_share_of_length` of the full length.
constexpr double min_share_of_length = 0.5;
constexpr double starts_in_a_worker = 1.5;

/// A larger group, such as a folder of candidates, shares the time of this many members, though
/// each keeps `min_share` of its own.
constexpr double full_members = 10;
constexpr double min_share = 0.25;

/// A verdict that is at stake gets rounds until a member has used this multiple of `time`. If its
/// short rounds are slow, it still gets a number of set-ups, of which a program may need several
/// for one round.
constexpr double times_at_stake = 15;
constexpr double setups_when_leaning = 48;

double count_ok(std::span<Samples const> members) {
  return static_cast<double>(std::ranges::count_if(members, &Samples::is_ok));
}

}  // namespace

Allowance::Allowance(Settings const& settings, std::size_t members, double share)
    : time_(settings.time * share *
            std::clamp(full_members / static_cast<double>(members), min_share, 1.0)) {}

double Allowance::share_used(std::span<Samples const> members) const {
  auto longest = granted_;
  for (auto const& samples : members) {
    if (!samples.is_ok()) continue;
    longest = std::max<Seconds>({longest, Seconds(samples.wall_seconds / wall_allowance),
                                 Nanoseconds(samples.totals.elapsed_ns)});
  }
  return longest / time_ / (count_ok(members) > 1 ? unsettled_times : 1);
}

Seconds Allowance::total(std::span<Samples const> members) const {
  return count_ok(members) > 1 ? time_ * unsettled_times * count_ok(members) : time_;
}

double Allowance::rounds_at_stake(Stake stake, std::span<Samples const> members, std::size_t rounds,
                                  bool are_long) const {
  auto const max_setups = stake == Stake::pressing ? max_rounds_at_stake
                          : are_long               ? 0
                                                   : setups_when_leaning;
  auto most = max_rounds_at_stake;
  for (auto const& samples : members) {
    if (!samples.is_ok() || samples.wall_seconds == 0) continue;
    auto const setups = std::max<double>(1, samples.worker_result.observed.slow_setups);
    most = std::min(most, std::max(rounds * times_at_stake * time_.count() / samples.wall_seconds,
                                   max_setups / setups));
  }
  return most - rounds;
}

Seconds Allowance::next_round(std::span<Samples const> members, std::size_t workers,
                              Seconds longest) {
  constexpr double shortest_share = 0.1;
  auto length = time_ / workers_in_time;
  longest = std::max(longest, shortest_share * length);
  if (workers > 1) {
    auto const& slowest = *std::ranges::max_element(members, {}, &Samples::last_start_seconds);
    length = std::clamp(Seconds(starts_in_a_worker * slowest.last_start_seconds),
                        min_share_of_length * length, length);
  }
  length = std::min(length, longest);
  granted_ += length;
  return length;
}

}  // namespace benchdock::host
