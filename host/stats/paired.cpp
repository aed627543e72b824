// The estimate is a ratio of trimmed means (Yuen, "The two-sample trimmed t for unequal population
// variances", Biometrika 61, 1974), with its error by the delta method.
#include "stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "stats/layouts.hpp"

namespace benchdock::host {
namespace {

/// A relative error that is added to every ratio. It stands for biases that all the workers of a
/// comparison share, which the variance between workers cannot show.
constexpr double shared_error = 0.0004;

/// The sides' rare costs must differ by this many standard errors to be put down to the code. A
/// lower value wastes rounds on a busy machine; a higher one understates a cost that only some
/// workers meet.
constexpr double rare_cost_t = 2.5;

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
  return 2 * single_slices > gaps.size() ||
         std::abs(mean_of(gaps)) > rare_cost_t * with_error(1, gaps).relative_error;
}

/// Returns how many of `count` values to trim at each end: about a fifth, but none from fewer than
/// eight, where every degree of freedom is needed.
std::size_t trimmed_of(std::size_t count) { return count < 3 ? 0 : (count - 3) / 5; }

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
  if (cut == 0) return ratio;
  ratio.degrees_of_freedom = std::min(ratio.degrees_of_freedom, kept - 1.0);
  ratio.relative_error *= std::sqrt((count - 1.0) * count / ((kept - 1.0) * kept));
  return ratio;
}

}  // namespace

Estimate paired_ratio(Series const& baseline, Series const& candidate, std::size_t layouts) {
  Design design{.layouts = layouts};
  PairedSide below;
  PairedSide above;
  for (std::size_t round = 0; round < std::min(baseline.size(), candidate.size()); ++round) {
    if (baseline[round].empty() || candidate[round].empty()) continue;
    design.rounds.push_back(round);
    below.workers.push_back(&baseline[round]);
    above.workers.push_back(&candidate[round]);
  }
  if (below.workers.empty()) return {};
  // Both sides cap their spikes at one size. Otherwise a side with a rare cost of its own would
  // also keep more of the machine's stalls.
  auto const spike = std::max(recurring_spike(below.workers), recurring_spike(above.workers));
  for (auto* const side : {&below, &above}) side->means = worker_means(side->workers, spike);

  std::vector<double> ratios(below.means.size());
  std::ranges::transform(above.means, below.means, ratios.begin(), std::divides());
  bool const by_offset = offsets_matter(design, ratios);
  auto const cut =
      by_offset || may_differ_in_rare_costs(below, above) ? 0 : trimmed_of(ratios.size());
  auto ratio = trimmed_ratio(below, above, ratios, design, cut, by_offset);
  ratio.relative_error = std::hypot(ratio.relative_error, shared_error);
  return ratio;
}

}  // namespace benchdock::host
