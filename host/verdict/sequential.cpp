// The stopping rule and the ranking.
#include "verdict/sequential.hpp"

#include <algorithm>
#include <numbers>

#include "stats/layouts.hpp"
#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

/// Fractions of a round's usual measuring time, used when there is no baseline and the aim is to
/// find the best member. In a large field, each gets `glance_share` in the first round,
/// or the first sweep of layouts. A member that is clearly behind gets `loser_share`.
constexpr double glance_share = 0.25;
constexpr double loser_share = 0.08;

std::size_t workers_of(Participant const& member) {
  if (member.samples == nullptr) return 0;
  return std::ranges::count_if(member.samples->series,
                               [](Turns const& turns) { return !turns.empty(); });
}

/// Returns the indices of the members that have neither failed nor skipped.
std::vector<std::size_t> active_members(SequentialComparison const& comparison) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < comparison.members.size(); ++i) {
    if (comparison.members[i].samples != nullptr) indices.push_back(i);
  }
  return indices;
}

/// Returns the fastest of the `active` members. Members stop sampling at different times and the
/// machine drifts, so they are ranked by their ratios to the most sampled member, not by their own
/// times.
std::size_t find_leader(SequentialComparison const& comparison,
                        std::vector<std::size_t> const& active) {
  auto const longest =
      std::ranges::max(active, {}, [&](auto i) { return workers_of(comparison.members[i]); });
  auto leader = longest;
  double min_ratio = 1;
  for (auto const i : active) {
    if (i == longest || workers_of(comparison.members[i]) == 0) continue;
    auto const ratio = evidence_between(comparison, longest, i).ratio.value;
    if (ratio < min_ratio) {
      min_ratio = ratio;
      leader = i;
    }
  }
  return leader;
}

/// Returns whether there is a target that the estimate's interval does not yet exclude.
bool straddles(Estimate const& estimate, std::optional<double> target) {
  auto const interval = interval_of(estimate);
  return target && (!interval.has_ends() || (interval.low <= *target && *target <= interval.high));
}

/// Returns whether a lone instance may stop at this number of workers: at `min_workers`, and then
/// each time that there are half as many again. Few looks keep its interval honest. With layouts,
/// the ends of the sweeps are the looks.
bool is_look(std::size_t workers, std::size_t min_workers) {
  auto look = min_workers;
  while (look < workers) look += (look + 1) / 2;
  return look == workers;
}

bool time_is_settled(SequentialComparison const& comparison, Participant const& member,
                     bool is_alone) {
  if (!is_alone && !member.time_target_ns) return true;
  auto const layouts = member.samples->layouts.count;
  auto const time = estimate_time(member.samples->series, layouts);
  if (straddles(time, member.time_target_ns)) return false;
  return !is_alone || ((layouts > 1 || is_look(time.workers, comparison.min_workers)) &&
                       interval_of(time).relative_half_width() <= comparison.precision);
}

bool is_clearly_behind(Estimate const& ratio) {
  return ratio.value > 1.5 || (ratio.value > 1.1 && interval_of(ratio).low > 1);
}

/// Returns whether the aim is to find the best of more than a few members.
bool is_large_field(SequentialComparison const& comparison) {
  return !comparison.baseline && active_members(comparison).size() > 4;
}

/// Returns the share of a round's time that `member` needs in the next round for its comparison
/// with `reference`, or 0 if it needs no more rounds.
double share_against(SequentialComparison const& comparison, std::size_t reference,
                     std::size_t member, Patience patience) {
  if (comparison.baseline && workers_of(comparison.members[member]) < comparison.min_workers)
    return 1;
  auto const evidence = evidence_between(comparison, reference, member);
  auto const& ratio = evidence.ratio;
  if (ratio.workers >= comparison.min_workers) {
    auto const decision = decide(evidence, comparison.policy);
    if (cannot_beat_best(comparison, decision)) return 0;
    auto const stake =
        has_pressing_metric(comparison, reference, member) ? Stake::pressing : decision.stake;
    bool const goes_on =
        (patience <= Patience::while_pressing && stake == Stake::pressing) ||
        (patience <= Patience::while_at_stake && stake == Stake::leaning) ||
        (patience == Patience::while_unsure &&
         (decision.is_open || straddles(ratio, comparison.members[member].ratio_target)));
    if (!goes_on) return 0;
  }
  return !comparison.baseline && is_clearly_behind(ratio) ? loser_share : 1;
}

/// Returns how likely a slowdown is, given that few instances have one. It only decides where time
/// is spent, and has no part in a verdict.
double chance_of_slowdown(Estimate const& ratio, double threshold) {
  constexpr double prior_odds = prior_chance / (1 - prior_chance);
  // The size of a slowdown is taken to be half-normal, with this scale.
  auto const scale = std::max(0.1, 2 * threshold);
  // An error from few rounds is widened, so that a normal distribution can stand in for Student's.
  auto const error = ratio.degrees_of_freedom == 0
                         ? scale
                         : ratio.relative_error * critical_t(ratio.degrees_of_freedom, 0.05) / 1.96;
  auto const spread = std::hypot(error, scale);
  auto const z = std::clamp(std::log(ratio.value) / error * scale / spread, -8.0, 8.0);
  auto const odds =
      prior_odds * error / spread * std::exp(z * z / 2) * std::erfc(-z / std::numbers::sqrt2);
  return odds / (1 + odds);
}

}  // namespace

Evidence evidence_between(SequentialComparison const& comparison, std::size_t reference,
                          std::size_t member) {
  return evidence_between(*comparison.members[reference].samples,
                          *comparison.members[member].samples, comparison.policy);
}

bool has_pressing_metric(SequentialComparison const& comparison, std::size_t reference,
                         std::size_t member) {
  return std::ranges::any_of(comparison.metrics, [&](auto const& judged) {
    auto const found = evidence_on(judged.first, *comparison.members[reference].samples,
                                   *comparison.members[member].samples);
    return found && decide(found->evidence, judged.second).stake == Stake::pressing;
  });
}

std::optional<std::size_t> reference_of(SequentialComparison const& comparison) {
  auto const active = active_members(comparison);
  if (active.empty()) return std::nullopt;
  if (!comparison.baseline) return find_leader(comparison, active);
  auto const next = std::ranges::lower_bound(active, *comparison.baseline);
  return next != active.end() ? *next : active.front();
}

bool cannot_beat_best(SequentialComparison const& comparison, Decision const& decision) {
  return comparison.seeks_only_best && decision.ratio.low > 1 - comparison.policy.threshold;
}

bool is_also_ran(SequentialComparison const& comparison, std::size_t reference,
                 std::size_t member) {
  auto const& own = comparison.members[member];
  return is_large_field(comparison) && !own.time_target_ns && !own.ratio_target &&
         workers_of(own) > 0 &&
         is_clearly_behind(evidence_between(comparison, reference, member).ratio);
}

std::vector<double> next_shares(SequentialComparison const& comparison, Patience patience) {
  std::vector<double> shares(comparison.members.size());
  auto const active = active_members(comparison);
  if (std::ranges::any_of(active, [&](auto i) { return workers_of(comparison.members[i]) == 0; })) {
    for (auto const i : active) shares[i] = is_large_field(comparison) ? glance_share : 1;
    return shares;
  }
  auto const reference = reference_of(comparison);
  for (auto const i : active) {
    auto const& member = comparison.members[i];
    if (i != reference) shares[i] = share_against(comparison, *reference, i, patience);
    if (shares[i] == 0 && (workers_of(member) < comparison.min_workers ||
                           (patience == Patience::while_unsure &&
                            !time_is_settled(comparison, member, active.size() == 1)))) {
      shares[i] = 1;
    }
  }
  if (reference && std::ranges::max(shares) > 0) shares[*reference] = 1;
  return shares;
}

double chance_of_change(SequentialComparison const& comparison) {
  auto const& policy = comparison.policy;
  auto const reference = reference_of(comparison);
  double most = 0;
  for (auto const i : active_members(comparison)) {
    if (i == reference) continue;
    if (has_pressing_metric(comparison, reference.value(), i)) return 1;
    auto const evidence = evidence_between(comparison, reference.value(), i);
    auto const decision = decide(evidence, policy);
    if (!decision.is_open) continue;
    if (decision.is_too_wide) return 1;
    auto ratio = evidence.ratio;
    if (!policy.is_gate) ratio.value = std::max(ratio.value, 1 / ratio.value);
    most = std::max(most, chance_of_slowdown(ratio, policy.threshold));
  }
  return most > 0 ? most : prior_chance;
}

std::vector<std::optional<Ranking>> rankings(SequentialComparison const& comparison) {
  std::vector<std::optional<Ranking>> all(comparison.members.size());
  auto const reference = reference_of(comparison);
  if (!reference) return all;
  auto order = active_members(comparison);
  for (auto const i : order) {
    auto& ranking = all[i].emplace();
    if (i == reference) continue;
    ranking.evidence = evidence_between(comparison, *reference, i);
    ranking.decision = decide(ranking.evidence, comparison.policy);
  }
  std::ranges::stable_sort(order, {}, [&](auto i) {
    return !comparison.baseline && i == reference ? 0 : all[i]->evidence.ratio.value;
  });
  for (std::size_t position = 0; position < order.size(); ++position) {
    auto const member = order[position];
    all[member]->rank = position + 1;
    all[member]->tied_with_best =
        position == 0 ||
        !decide(evidence_between(comparison, order[0], member), comparison.policy).is_behind;
  }
  return all;
}

}  // namespace benchdock::host
