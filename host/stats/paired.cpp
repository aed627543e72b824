// Picks among three estimates of a ratio: the plain mean, a trimmed mean, and a trimmed mean over
// pairs of mirrored rounds.
#include "stats/paired.hpp"

#include <algorithm>
#include <cmath>

namespace benchdock::host {
namespace {

/// A relative error that is added to every ratio. It stands for biases that all the workers of a
/// comparison share, which the variance between workers cannot show.
constexpr double shared_error = 0.0004;

/// The sides' rare costs must differ by this many standard errors to be put down to the code. A
/// lower value wastes rounds on a busy machine; a higher one understates a cost that only some
/// workers meet.
constexpr double rare_cost_t = 2.5;

/// Each pair of mirrored rounds is averaged into one value only if that shrinks the error to less
/// than this share. Pairing halves the degrees of freedom, and a share near 1 would often be
/// reached by chance.
constexpr double mirrored_error_share = 0.6;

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

/// Returns the ratio of the two sides' means, with its error by the delta method.
Estimate plain_ratio(PairedSide const& below, PairedSide const& above) {
  auto const mean_below = mean_of(below.means);
  auto const mean_above = mean_of(above.means);
  std::vector<double> relative(below.means.size());
  for (std::size_t i = 0; i < relative.size(); ++i)
    relative[i] = above.means[i] / mean_above - below.means[i] / mean_below;
  return with_error(mean_above / mean_below, relative);
}

/// Returns how many of `count` values to trim at each end: about a fifth, but none from fewer than
/// eight, where every degree of freedom is needed.
std::size_t trimmed_of(std::size_t count) { return count < 3 ? 0 : (count - 3) / 5; }

/// Returns a ratio from the trimmed mean of its logarithms, with Yuen's standard error. `logs` must
/// have at least two values.
Estimate trimmed_ratio(std::vector<double> logs) {
  std::ranges::sort(logs);
  auto const cut = trimmed_of(logs.size());
  auto const kept = std::span(logs).subspan(cut, logs.size() - 2 * cut);
  std::fill_n(logs.begin(), cut, kept.front());
  std::fill_n(logs.rbegin(), cut, kept.back());
  auto ratio = with_error(std::exp(mean_of(kept)), logs);
  auto const degrees_of_freedom = static_cast<double>(kept.size() - 1);
  ratio.relative_error *=
      std::sqrt(ratio.degrees_of_freedom * logs.size() / (degrees_of_freedom * kept.size()));
  ratio.degrees_of_freedom = degrees_of_freedom;
  return ratio;
}

/// Returns the trimmed ratio over single rounds, or over pairs of mirrored rounds if that is much
/// more precise. `logs` has the logarithm of the ratio in each of `rounds`.
Estimate robust_ratio(std::vector<double> const& logs, std::vector<std::size_t> const& rounds) {
  auto const single = trimmed_ratio(logs);
  std::vector<double> pairs;
  for (std::size_t i = 2; i < logs.size(); ++i) {
    if (mirrored_round(rounds[i]) == rounds[i - 2]) pairs.push_back((logs[i] + logs[i - 2]) / 2);
  }
  if (pairs.size() < 4) return single;
  auto mirrored = trimmed_ratio(std::move(pairs));
  mirrored.workers = single.workers;
  return mirrored.relative_error < mirrored_error_share * single.relative_error ? mirrored : single;
}

}  // namespace

Estimate paired_ratio(Series const& baseline, Series const& candidate) {
  PairedSide below;
  PairedSide above;
  std::vector<std::size_t> rounds;
  for (std::size_t round = 0; round < std::min(baseline.size(), candidate.size()); ++round) {
    if (baseline[round].empty() || candidate[round].empty()) continue;
    rounds.push_back(round);
    below.workers.push_back(&baseline[round]);
    above.workers.push_back(&candidate[round]);
  }
  if (rounds.empty()) return {};
  // Both sides cap their spikes at one size. Otherwise a side with a rare cost of its own would
  // also keep more of the machine's stalls.
  auto const spike = std::max(recurring_spike(below.workers), recurring_spike(above.workers));
  for (auto* const side : {&below, &above}) side->means = worker_means(side->workers, spike);

  std::vector<double> logs(rounds.size());
  for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = std::log(above.means[i] / below.means[i]);
  auto ratio = trimmed_of(logs.size()) == 0 || may_differ_in_rare_costs(below, above)
                   ? plain_ratio(below, above)
                   : robust_ratio(logs, rounds);
  ratio.relative_error = std::hypot(ratio.relative_error, shared_error);
  return ratio;
}

}  // namespace benchdock::host
