// The estimate is a ratio of trimmed means (Yuen, "The two-sample trimmed t for unequal population
// variances", Biometrika 61, 1974), with its error by the delta method.
#include "stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "stats/layouts.hpp"
#include "support/median.hpp"

namespace benchdock::host {
namespace {

/// A relative error that is added to every ratio. It stands for biases that all the workers of a
/// comparison share, which the variance between workers cannot show.
constexpr double shared_error = 0.0004;

/// The sides' rare costs must differ by this many standard errors to be put down to the code. A
/// lower value wastes rounds on a busy machine; a higher one understates a cost that only some
/// workers meet.
constexpr double rare_cost_t = 2.5;

bool is_far_from_zero(std::span<double const> gaps) {
  return std::abs(mean_of(gaps)) > rare_cost_t * with_error(1, gaps).relative_error;
}

/// One side's workers in the rounds that both took part in, and their mean costs.
struct PairedSide {
  std::vector<Turns const*> workers;
  std::vector<double> means;

  /// Returns how far rare costs lift worker `i`'s mean above its median, on a log scale.
  double lift(std::size_t i) const { return std::log(means[i] / typical_cost(*workers[i])); }
};

/// Returns whether an outlying round may be caused by the code and so must not be trimmed. That is
/// so if one side has more rare costs than the other, or the workers are too short to tell.
bool may_differ_in_rare_costs(PairedSide const& below, PairedSide const& above) {
  std::vector<double> gaps(below.workers.size());
  std::size_t single_slices = 0;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    gaps[i] = above.lift(i) - below.lift(i);
    single_slices += std::min(below.workers[i]->size(), above.workers[i]->size()) == 1;
  }
  return 2 * single_slices > gaps.size() || is_far_from_zero(gaps);
}

/// Returns how many rounds to trim at each end: about a fifth, but none from fewer than eight,
/// where every degree of freedom is needed, and none if one offset's rounds could pass for
/// outliers.
std::size_t trimmed_of(Design const& design) {
  auto const count = design.rounds.size();
  return count < 3 || !can_compare_offsets(design) ? 0 : (count - 3) / 5;
}

/// Returns the ratio of the two sides' means, without the `cut` rounds that have the lowest ratios
/// and the `cut` that have the highest. `ratios` has each round's own.
Estimate trimmed_ratio(PairedSide const& below, PairedSide const& above,
                       std::span<double const> ratios, Design const& design, std::size_t cut,
                       bool by_offset) {
  auto const count = ratios.size();
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](auto i) { return ratios[i]; });
  auto const kept = count - 2 * cut;
  auto const weights = offset_weights(design);
  double mean_below = 0;
  double mean_above = 0;
  for (auto const i : std::span(order).subspan(cut, kept)) {
    mean_below += weights[i] * below.means[i] / kept;
    mean_above += weights[i] * above.means[i] / kept;
  }

  // For the error, each trimmed round is replaced by the nearest one that was kept (winsorising).
  std::vector<double> residuals(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    auto const i = order[std::clamp(rank, cut, count - 1 - cut)];
    residuals[order[rank]] = above.means[i] / mean_above - below.means[i] / mean_below;
  }
  auto ratio = with_layout_error(mean_above / mean_below, design, residuals, by_offset);
  if (cut > 0) {
    ratio.degrees_of_freedom = std::min(ratio.degrees_of_freedom, kept - 1.0);
    auto const widening = std::sqrt((count - 1.0) * count / ((kept - 1.0) * kept));
    ratio.relative_error *= widening;
    if (ratio.layout_error) *ratio.layout_error *= widening;
  }
  ratio.relative_error = std::hypot(ratio.relative_error, shared_error);
  return ratio;
}

/// Returns the rounds that both sides took part in. Those with a starved worker are left out,
/// unless they are most of the rounds, as on a machine that is always busy, or all of one offset's.
Design usable_rounds(Series const& baseline, Series const& candidate, std::size_t layouts) {
  Design shared{.layouts = layouts};
  Design unstarved{.layouts = layouts};
  for (std::size_t round = 0; round < std::min(baseline.size(), candidate.size()); ++round) {
    if (baseline[round].empty() || candidate[round].empty()) continue;
    shared.rounds.push_back(round);
    if (!is_starved(baseline[round]) && !is_starved(candidate[round]))
      unstarved.rounds.push_back(round);
  }
  bool const is_enough = 2 * unstarved.rounds.size() >= shared.rounds.size() &&
                         count_offsets(unstarved) == count_offsets(shared);
  return is_enough ? unstarved : shared;
}

/// The rounds that a ratio is estimated from.
struct PairedRounds {
  Design design;
  PairedSide below;
  PairedSide above;
};

PairedRounds pair_rounds(Series const& baseline, Series const& candidate, std::size_t layouts) {
  PairedRounds rounds{usable_rounds(baseline, candidate, layouts)};
  auto& [design, below, above] = rounds;
  for (auto const round : design.rounds) {
    below.workers.push_back(&baseline[round]);
    above.workers.push_back(&candidate[round]);
  }
  if (below.workers.empty()) return rounds;
  // Both sides cap their spikes at one size. Otherwise a side with a rare cost of its own would
  // also keep more of the machine's stalls.
  auto const spike = std::max(recurring_spike(below.workers), recurring_spike(above.workers));
  for (auto* const side : {&below, &above}) side->means = worker_means(side->workers, spike);
  return rounds;
}

Estimate ratio_of_means(PairedRounds const& rounds, bool may_trim) {
  auto const& [design, below, above] = rounds;
  std::vector<double> ratios(below.means.size());
  std::ranges::transform(above.means, below.means, ratios.begin(), std::divides());
  bool const by_offset = offsets_matter(design, ratios);
  auto const cut = may_trim && !by_offset ? trimmed_of(design) : 0;
  return trimmed_ratio(below, above, ratios, design, cut, by_offset);
}

/// Returns the logarithm of the ratio of two costs, for each time that one side's turn followed the
/// other's.
std::vector<double> log_ratios_of_neighbours(Turns const& below, Turns const& above) {
  auto const cost = [](Turn const& turn) { return plain_mean({&turn, 1}); };
  std::vector<double> logs;
  auto next = below.begin();  // the baseline's first turn after `turn`
  for (auto turn = above.begin(); turn != above.end(); ++turn) {
    while (next != below.end() && next->place <= turn->place) ++next;
    if (next != below.begin() && (turn == above.begin() || turn[-1].place < next[-1].place))
      logs.push_back(std::log(cost(*turn) / cost(next[-1])));
    if (next != below.end() && (turn + 1 == above.end() || next->place < turn[1].place))
      logs.push_back(std::log(cost(*turn) / cost(*next)));
  }
  return logs;
}

}  // namespace

Estimate paired_ratio(Series const& baseline, Series const& candidate, std::size_t layouts) {
  auto const rounds = pair_rounds(baseline, candidate, layouts);
  if (rounds.design.rounds.empty()) return {};
  return ratio_of_means(rounds, !may_differ_in_rare_costs(rounds.below, rounds.above));
}

Estimate plain_ratio(Series const& baseline, Series const& candidate, std::size_t layouts) {
  PairedRounds rounds{usable_rounds(baseline, candidate, layouts)};
  for (auto const round : rounds.design.rounds) {
    rounds.below.means.push_back(plain_mean(baseline[round]));
    rounds.above.means.push_back(plain_mean(candidate[round]));
  }
  return rounds.design.rounds.empty() ? Estimate{} : ratio_of_means(rounds, false);
}

std::optional<Estimate> neighbour_ratio(Series const& baseline, Series const& candidate,
                                        std::size_t layouts) {
  constexpr std::size_t min_neighbours = 4;  // in a round, on average
  auto rounds = pair_rounds(baseline, candidate, layouts);
  auto& [design, below, above] = rounds;
  std::vector<double> gaps;
  std::size_t neighbours = 0;
  for (std::size_t i = 0; i < below.workers.size(); ++i) {
    auto const logs = log_ratios_of_neighbours(*below.workers[i], *above.workers[i]);
    if (logs.empty()) return std::nullopt;
    neighbours += logs.size();
    auto const typical = below.means[i] * std::exp(median_of(logs));
    gaps.push_back(std::log(std::exchange(above.means[i], typical) / typical));
  }
  if (gaps.size() < 2 || neighbours < min_neighbours * gaps.size()) return std::nullopt;
  // The precise estimate is trusted only while the general one agrees with it (Hausman,
  // "Specification tests in econometrics", Econometrica 46, 1978).
  if (is_far_from_zero(gaps) && std::abs(mean_of(gaps)) > shared_error) return std::nullopt;
  return ratio_of_means(rounds, true);
}

}  // namespace benchdock::host
