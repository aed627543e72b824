// Judges a group by the repetitions of its first round.
#include "engine/measure/single_start.hpp"

#include "analysis/assemble.hpp"

namespace benchdock::host {

bool settle_from_single_start(Group const& group, std::size_t comparisons,
                              std::vector<Samples>& samples) {
  constexpr double max_setups_in_times = 15;
  constexpr double plain_slowdown = 1.25;
  auto const is_too_dear = [&](Samples const& member) {
    auto const& observed = member.worker_result.observed;
    return observed.climbs_through_setups &&
           Seconds(observed.all_setups_seconds) > max_setups_in_times * group.settings->time;
  };
  if (std::ranges::none_of(samples, is_too_dear)) return false;

  auto spread = samples;
  for (auto& member : spread) {
    if (!member.is_ok()) continue;
    auto const turns = std::exchange(member.series, {});
    if (turns.empty() || turns.front().size() < 3) return false;
    for (auto const& turn : turns.front()) member.series.push_back({turn});
    member.layouts.count = 1;
    member.lacks_long_run = false;  // Its loops are stretched already.
    member.warnings.emplace_back(
        "its set-up is so slow that the program was started only once, so the interval leaves out "
        "the luck of a process and of a code layout");
  }
  auto const differs = [&](std::optional<Ranking> const& ranking) {
    if (!ranking) return false;
    auto const& decision = ranking->decision;
    return is_change(decision.verdict) || decision.is_behind || decision.is_undecided ||
           decision.ratio.estimate > plain_slowdown;
  };
  auto const comparison = comparison_of(group, spread, comparisons);
  // One start gives any other metric only one reading.
  if (!comparison.metrics.empty() || std::ranges::any_of(rankings(comparison), differs))
    return false;
  std::ranges::move(spread, samples.begin());
  return true;
}

}  // namespace benchdock::host
