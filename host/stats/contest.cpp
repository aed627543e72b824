// The stopping rule and the ranking.
#include "stats/contest.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// In a search for the best: a first glance at many, and the time for one that is clearly behind.
constexpr double glance_share = 0.25;
constexpr double loser_share = 0.08;

std::size_t workers_of(Contestant const& member) {
  if (member.series == nullptr) return 0;
  return std::ranges::count_if(*member.series, [](Turns const& turns) { return !turns.empty(); });
}

std::vector<std::size_t> members_in(Contest const& contest) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < contest.members.size(); ++i) {
    if (contest.members[i].series != nullptr) indices.push_back(i);
  }
  return indices;
}

Estimate ratio_between(Contest const& contest, std::size_t reference, std::size_t member) {
  auto const& baseline = *contest.members[reference].series;
  auto const& candidate = *contest.members[member].series;
  auto const paired = paired_ratio(baseline, candidate);
  if (paired.workers > 0) return paired;
  return unpaired_ratio(estimate_mean(worker_means(baseline)),
                        estimate_mean(worker_means(candidate)));
}

/// Members leave at different times and the machine drifts, so their own times do not rank them.
std::size_t find_leader(Contest const& contest, std::vector<std::size_t> const& in) {
  auto const longest =
      std::ranges::max(in, {}, [&](auto i) { return workers_of(contest.members[i]); });
  auto leader = longest;
  double least = 1;
  for (auto const i : in) {
    if (i == longest || workers_of(contest.members[i]) == 0) continue;
    auto const ratio = ratio_between(contest, longest, i).value;
    if (ratio < least) {
      least = ratio;
      leader = i;
    }
  }
  return leader;
}

bool straddles(Estimate const& estimate, std::optional<double> target) {
  auto const interval = interval_of(estimate);
  return target && (!interval.has_ends() || (interval.low <= *target && *target <= interval.high));
}

bool time_is_settled(Contest const& contest, Contestant const& member, bool is_alone) {
  if (!is_alone && !member.time_target_ns) return true;
  auto const time = estimate_mean(worker_means(*member.series));
  if (straddles(time, member.time_target_ns)) return false;
  return !is_alone || (is_look(time.workers, contest.least_workers) &&
                       interval_of(time).spread() <= contest.precision);
}

double share_against(Contest const& contest, std::size_t reference, std::size_t member,
                     bool has_time_left) {
  auto const ratio = ratio_between(contest, reference, member);
  if (ratio.workers < contest.least_workers) {
    bool const is_behind = ratio.value > 1.5 || (ratio.value > 1.1 && interval_of(ratio).low > 1);
    return !contest.baseline && is_behind ? loser_share : 1;
  }
  if (!has_time_left) return 0;
  bool const is_settled = is_look(ratio.workers, contest.least_workers) &&
                          judge(ratio, contest.threshold, contest.comparisons) != Verdict::unsure &&
                          !straddles(ratio, contest.members[member].ratio_target);
  return is_settled ? 0 : 1;
}

}  // namespace

std::optional<std::size_t> reference_of(Contest const& contest) {
  auto const in = members_in(contest);
  if (in.empty()) return std::nullopt;
  if (!contest.baseline) return find_leader(contest, in);
  auto const next = std::ranges::lower_bound(in, *contest.baseline);
  return next != in.end() ? *next : in.front();
}

std::vector<double> next_shares(Contest const& contest, bool has_time_left) {
  std::vector<double> shares(contest.members.size());
  auto const in = members_in(contest);
  if (std::ranges::any_of(in, [&](auto i) { return workers_of(contest.members[i]) == 0; })) {
    for (auto const i : in) shares[i] = !contest.baseline && in.size() > 4 ? glance_share : 1;
    return shares;
  }
  auto const reference = reference_of(contest);
  for (auto const i : in) {
    auto const& member = contest.members[i];
    if (i != reference) shares[i] = share_against(contest, *reference, i, has_time_left);
    if (shares[i] == 0 && (workers_of(member) < contest.least_workers ||
                           (has_time_left && !time_is_settled(contest, member, in.size() == 1)))) {
      shares[i] = 1;
    }
  }
  if (reference && std::ranges::max(shares) > 0) shares[*reference] = 1;
  return shares;
}

bool is_scattered(Contest const& contest, std::span<double const> shares) {
  auto const reference = reference_of(contest);
  return std::ranges::any_of(members_in(contest), [&](std::size_t i) {
    if (i == reference || shares[i] == 0) return false;
    auto const ratio =
        paired_ratio(*contest.members[*reference].series, *contest.members[i].series);
    return ratio.relative_error * std::sqrt(ratio.workers) > contest.threshold;
  });
}

std::vector<std::optional<Standing>> standings(Contest const& contest) {
  std::vector<std::optional<Standing>> all(contest.members.size());
  auto const reference = reference_of(contest);
  if (!reference) return all;
  auto order = members_in(contest);
  for (auto const i : order) {
    auto& standing = all[i].emplace(Standing{.ratio = {.value = 1}});
    if (i == reference) continue;
    standing.ratio = ratio_between(contest, *reference, i);
    standing.verdict = judge(standing.ratio, contest.threshold, contest.comparisons);
  }
  std::ranges::stable_sort(order, {}, [&](auto i) {
    return !contest.baseline && i == reference ? 0 : all[i]->ratio.value;
  });
  for (std::size_t place = 0; place < order.size(); ++place) {
    auto const behind = ratio_between(contest, order[0], order[place]);
    all[order[place]]->rank = place + 1;
    all[order[place]]->tied_with_best =
        place == 0 || (interval_of(behind).low <= 1 + contest.threshold &&
                       judge(behind, contest.threshold, contest.comparisons) != Verdict::slower);
  }
  return all;
}

}  // namespace benchdock::host
