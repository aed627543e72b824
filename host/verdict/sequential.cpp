// The stopping rule and the ranking.
#include "verdict/sequential.hpp"

#include <algorithm>
#include <numbers>

#include "stats/layouts.hpp"
#include "stats/paired.hpp"

namespace benchdock::host {
namespace {

/// Fractions of a round's usual measuring time, used when there is no baseline and the aim is to
/// find the best member. With more than four members, each gets `glance_share` in the first round,
/// or the first sweep of layouts. A member that is clearly behind gets `loser_share`.
constexpr double glance_share = 0.25;
constexpr double loser_share = 0.08;

/// These bound the rounds of a comparison that runs past its time; see deserves_overtime.
constexpr std::size_t max_rounds_for_possible_change = 30;
constexpr std::size_t max_rounds_for_shown_change = 300;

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

/// Returns whether an `unsure` ratio is worth more rounds although its time is up. Without this, a
/// slow set-up or a large plan would leave a plain regression at `unsure`, which passes the gate.
bool deserves_overtime(SequentialComparison const& comparison, Estimate const& ratio) {
  auto const threshold = comparison.policy.threshold;
  auto const interval = interval_of(ratio);
  // The interval already shows a change, and only the stricter sequential test lags behind it.
  bool const shows_change =
      std::abs(ratio.value - 1) > threshold &&
      (interval.low > 1 + margin_of(threshold) || interval.high < 1 - margin_of(threshold));
  if (shows_change) return ratio.workers < max_rounds_for_shown_change;
  // The estimate leans to slower, and twice the threshold has not been ruled out.
  return comparison.is_gate && ratio.workers < max_rounds_for_possible_change &&
         ratio.value > 1 + threshold / 2 && !(interval.high < 1 + 2 * threshold);
}

/// Returns the share of a round's time that `member` needs in the next round for its comparison
/// with `reference`, or 0 if it needs no more rounds.
double share_against(SequentialComparison const& comparison, std::size_t reference,
                     std::size_t member, bool has_time_left) {
  auto const evidence = evidence_between(comparison, reference, member);
  auto const& ratio = evidence.ratio;
  if (ratio.workers >= comparison.min_workers) {
    bool const is_unsure = decide(evidence, comparison.policy).is_open;
    bool const goes_on =
        has_time_left ? is_unsure || straddles(ratio, comparison.members[member].ratio_target)
                      : is_unsure && deserves_overtime(comparison, ratio);
    if (!goes_on) return 0;
  }
  bool const is_behind = ratio.value > 1.5 || (ratio.value > 1.1 && interval_of(ratio).low > 1);
  return !comparison.baseline && is_behind ? loser_share : 1;
}

/// Returns how likely a slowdown is, given that few instances have one. It only decides where time
/// is spent, and has no part in a verdict.
double chance_of_slowdown(Estimate const& ratio, double threshold) {
  // Beforehand, one instance in twenty is slower, by an amount that is half-normal with this scale.
  constexpr double prior_odds = 1.0 / 19;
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

std::optional<std::size_t> reference_of(SequentialComparison const& comparison) {
  auto const active = active_members(comparison);
  if (active.empty()) return std::nullopt;
  if (!comparison.baseline) return find_leader(comparison, active);
  auto const next = std::ranges::lower_bound(active, *comparison.baseline);
  return next != active.end() ? *next : active.front();
}

std::vector<double> next_shares(SequentialComparison const& comparison, bool has_time_left) {
  std::vector<double> shares(comparison.members.size());
  auto const active = active_members(comparison);
  if (std::ranges::any_of(active, [&](auto i) { return workers_of(comparison.members[i]) == 0; })) {
    for (auto const i : active)
      shares[i] = !comparison.baseline && active.size() > 4 ? glance_share : 1;
    return shares;
  }
  auto const reference = reference_of(comparison);
  for (auto const i : active) {
    auto const& member = comparison.members[i];
    if (i != reference) shares[i] = share_against(comparison, *reference, i, has_time_left);
    if (shares[i] == 0 &&
        (workers_of(member) < comparison.min_workers ||
         (has_time_left && !time_is_settled(comparison, member, active.size() == 1)))) {
      shares[i] = 1;
    }
  }
  if (reference && std::ranges::max(shares) > 0) shares[*reference] = 1;
  return shares;
}

bool looks_slower(SequentialComparison const& comparison) {
  return std::ranges::any_of(rankings(comparison), [&](std::optional<Ranking> const& ranking) {
    return ranking && ranking->decision.is_open &&
           ranking->evidence.ratio.value > 1 + comparison.policy.threshold;
  });
}

bool needs_long_workers(SequentialComparison const& comparison) {
  // Both estimates have the luck of each process in their errors. If one has far less error, the
  // other's comes from within the workers.
  constexpr double small_share_of_error = 0.5;
  auto const reference = reference_of(comparison);
  return std::ranges::any_of(active_members(comparison), [&](std::size_t i) {
    if (i == reference) return false;
    auto const& baseline = comparison.members[*reference].samples->series;
    auto const typical = neighbour_ratio(baseline, comparison.members[i].samples->series);
    auto const mean = paired_ratio(baseline, comparison.members[i].samples->series);
    return typical && (typical->rare_costs_differ ||
                       typical->ratio.relative_error < small_share_of_error * mean.relative_error);
  });
}

double chance_of_change(SequentialComparison const& comparison) {
  auto const reference = reference_of(comparison);
  double most = 0;
  for (auto const i : active_members(comparison)) {
    if (i == reference) continue;
    auto const evidence = evidence_between(comparison, *reference, i);
    if (!decide(evidence, comparison.policy).is_open) continue;
    auto ratio = evidence.ratio;
    if (!comparison.is_gate) ratio.value = std::max(ratio.value, 1 / ratio.value);
    most = std::max(most, chance_of_slowdown(ratio, comparison.policy.threshold));
  }
  return most > 0 ? most : chance_of_slowdown({.value = 1}, comparison.policy.threshold);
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
