// One long run has the luck of one process in one layout, which can be as large as the cost that it
// is to find. So it is set against its own opening, in which that luck is the same.
#include "stats/rare_costs.hpp"

#include <algorithm>

#include "stats/paired.hpp"
#include "support/median.hpp"

namespace benchdock::host {
namespace {

/// The opening is the first tenth of a run, and needs this many turns.
constexpr std::size_t openings_in_a_run = 10;
constexpr std::size_t min_opening_turns = 4;

/// A long run meets at least half of a rare cost, so noise may not excuse more than this.
constexpr double max_noise = 0.03;

/// Returns how far the ratio in one round may stray by chance.
double noise_of(Estimate const& ratio) {
  return 2 * ratio.relative_error * std::sqrt(ratio.workers);
}

/// Returns the logarithm of the ratio of the means.
double log_ratio(std::span<Turn const> below, std::span<Turn const> above) {
  return std::log(plain_mean(above) / plain_mean(below));
}

/// Returns the logarithm of the ratio in a typical one of the first `count` pairs of turns.
double typical_log_ratio(Turns const& below, Turns const& above, std::size_t count) {
  std::vector<double> logs(count);
  for (std::size_t i = 0; i < count; ++i) logs[i] = log_ratio({&below[i], 1}, {&above[i], 1});
  return median_of(std::move(logs));
}

/// Returns a figure for each round in which both sides have turns, if `figure` gives one.
template <class Figure>
std::vector<double> for_shared_rounds(Series const& baseline, Series const& candidate,
                                      Figure const& figure) {
  std::vector<double> figures;
  for (std::size_t round = 0; round < std::min(baseline.size(), candidate.size()); ++round) {
    auto const turns = std::min(baseline[round].size(), candidate[round].size());
    if (turns == 0) continue;
    if (std::optional<double> const found = figure(round, baseline[round], candidate[round], turns))
      figures.push_back(*found);
  }
  return figures;
}

}  // namespace

bool keeps_its_pace(ShortAndLong member) {
  // A long run meets at least half of a rare cost, so this lets one of at most 10% go unseen.
  constexpr double max_drift = 1.05;
  auto const means = worker_means(member.short_runs);
  return !means.empty() && !member.long_runs.empty() && !member.long_runs[0].empty() &&
         plain_mean(member.long_runs[0]) < max_drift * median_of(means);
}

Gap gap_of_long_runs(ShortAndLong baseline, ShortAndLong candidate, std::size_t layouts,
                     double threshold) {
  auto const ratio = paired_ratio(baseline.short_runs, candidate.short_runs, layouts);
  if (ratio.workers == 0) return Gap::real;
  auto const over_short_runs = [&](auto const& figure) {
    return for_shared_rounds(baseline.short_runs, candidate.short_runs, figure);
  };
  auto const typicals =
      over_short_runs([](std::size_t, Turns const& below, Turns const& above, std::size_t turns) {
        return typical_log_ratio(below, above, turns);
      });
  // An opening that lies further out than any luck is the start of a cost.
  auto const max_luck = 3 * with_error(1, typicals).relative_error * std::sqrt(typicals.size());

  auto const expected_in = [&](std::size_t round, Turns const& below, Turns const& above,
                               std::size_t turns) {
    if (auto const opening = turns / openings_in_a_run; opening >= min_opening_turns) {
      auto const luck = typical_log_ratio(below, above, opening) - mean_of(typicals);
      return std::log(ratio.value) + std::clamp(luck, -max_luck, max_luck);
    }
    // A program reports one time for its whole loop, so only its layout's luck can be allowed for.
    auto const alike =
        over_short_runs([&](std::size_t other, Turns const& a, Turns const& b, std::size_t) {
          return other % layouts == round % layouts ? std::optional(log_ratio(a, b)) : std::nullopt;
        });
    return alike.empty() ? std::log(ratio.value) : mean_of(alike);
  };
  auto const gaps = for_shared_rounds(
      baseline.long_runs, candidate.long_runs,
      [&](std::size_t round, Turns const& below, Turns const& above, std::size_t turns) {
        return log_ratio(below, above) - expected_in(round, below, above, turns);
      });

  if (gaps.empty()) return Gap::real;
  auto const gap = std::abs(mean_of(gaps));
  if (gap <= std::min(noise_of(ratio), max_noise)) return Gap::none;
  auto const distance = std::abs(std::abs(std::log(ratio.value)) - std::log1p(threshold));
  if (gap <= distance / 3) return Gap::harmless;
  // Where processes differ that much, a few long runs are a worse sample than many short ones. So
  // they take over only if their gap is more than their own spread explains.
  auto const spread = with_error(1, gaps);
  bool const is_luck =
      gaps.size() >= rounds_to_take_over &&
      noise_of(plain_ratio(baseline.short_runs, candidate.short_runs, layouts)) > max_noise &&
      gap < critical_t(spread.degrees_of_freedom, 0.05) * spread.relative_error;
  return is_luck ? Gap::harmless : Gap::real;
}

}  // namespace benchdock::host
