// In each stretch between two steps, the range that moves most is taken. What lies before and after
// that range is then searched in the same way.
#include "analysis/history/drifts.hpp"

namespace benchdock::host {
namespace {

/// The range was picked from many, so it must lie this many standard errors from no change.
constexpr double min_drift_in_errors = 3;

/// Anything less is an error of rounding.
constexpr double least_move = 1e-12;

using Stretch = std::span<Level const>;

double rise_of(Stretch stretch) { return stretch.back().value - stretch.front().value; }
CommitPair pair_of(Stretch stretch) { return {stretch.front().node, stretch.back().node}; }

bool moves_at(Stretch stretch, std::size_t i) {
  return std::abs(stretch[i].value - stretch[i - 1].value) > least_move;
}

/// Returns the shortest range that gains most in the direction of `sign`, if each move costs
/// `toll`.
Stretch steepest_part(Stretch stretch, double sign, double toll) {
  auto best = stretch.first(1);
  double most = 0;
  double gain = 0;
  for (std::size_t start = 0, i = 1; i < stretch.size(); ++i) {
    if (moves_at(stretch, i)) gain += sign * (stretch[i].value - stretch[i - 1].value) - toll;
    if (gain <= 0) {
      gain = 0;
      start = i;
    } else if (gain > most) {
      most = gain;
      best = stretch.subspan(start, i + 1 - start);
    }
  }
  return best;
}

Stretch largest_drift(Stretch stretch) {
  auto const up = steepest_part(stretch, 1, 0);
  auto const down = steepest_part(stretch, -1, 0);
  return rise_of(up) >= -rise_of(down) ? up : down;
}

/// Noise lengthens the range that moves most. A toll of a third of its mean move trims its flat
/// ends.
Stretch without_flat_ends(Stretch drift) {
  double moves = 0;
  for (std::size_t i = 1; i < drift.size(); ++i) moves += moves_at(drift, i) ? 1 : 0;
  return steepest_part(drift, std::copysign(1, rise_of(drift)),
                       std::abs(rise_of(drift)) / moves / 3);
}

Verdict verdict_on_drift(Probe const& probe, bool rises) {
  if (probe.metric == time_name) return rises ? Verdict::slower : Verdict::faster;
  return probe.better == (rises ? Better::higher : Better::lower) ? Verdict::better
                                                                  : Verdict::worse;
}

class DriftSearch {
 public:
  DriftSearch(Course const& course, std::vector<CommitPair> const& tried)
      : course_(course), tried_(tried), threshold_(std::log1p(course.latest.threshold)) {}

  void search(Stretch stretch, std::vector<Drift>& drifts) const {
    if (stretch.size() < 2) return;
    auto const widest = largest_drift(stretch);
    if (std::abs(rise_of(widest)) <= std::max(threshold_, least_move)) return;
    auto part = without_flat_ends(widest);
    if (std::abs(rise_of(part)) <= threshold_) part = widest;
    auto const known = tried_in_place_of(part, stretch);
    if (!known && !is_clear(part) && !is_clear(widest)) return;
    part = known.value_or(part);
    search({stretch.begin(), part.begin() + 1}, drifts);
    auto& drift = drifts.emplace_back(Drift{{pair_of(part), course_.latest}, culprit_in(part)});
    drift.change.probe.ratio = ratio_of(fit_over(part));
    drift.change.probe.verdict = verdict_on_drift(course_.latest, rise_of(part) > 0);
    search({part.end() - 1, stretch.end()}, drifts);
  }

 private:
  std::optional<Stretch> tried_in_place_of(Stretch part, Stretch stretch) const {
    auto const sign = std::copysign(1, rise_of(part));
    auto least = std::max(std::abs(rise_of(part)) - threshold_, std::abs(rise_of(part)) / 2);
    std::optional<Stretch> best;
    for (auto const& pair : tried_) {
      if (!pair_of(stretch).contains(pair) || pair.to <= part.front().node ||
          pair.from >= part.back().node)
        continue;
      Stretch const own(std::ranges::lower_bound(stretch, pair.from, {}, &Level::node),
                        std::ranges::upper_bound(stretch, pair.to, {}, &Level::node));
      if (own.size() < 2 || pair_of(own) != pair || sign * rise_of(own) < least) continue;
      least = sign * rise_of(own);
      best = own;
    }
    return best;
  }

  Level fit_over(Stretch part) const {
    return fit_between(course_.rises, part.front().node, part.back().node);
  }

  bool is_clear(Stretch part) const {
    auto const level = fit_over(part);
    return std::abs(level.value) >= min_drift_in_errors * std::sqrt(level.variance);
  }

  std::optional<CommitPair> culprit_in(Stretch part) const {
    for (std::size_t i = 1; i < part.size(); ++i) {
      auto const link = part.subspan(i - 1, 2);
      if (std::abs(rise_of(link)) > threshold_ && rise_of(link) / rise_of(part) > 0.5)
        return pair_of(link);
    }
    return std::nullopt;
  }

  Course const& course_;
  std::vector<CommitPair> const& tried_;
  double threshold_;
};

}  // namespace

std::vector<Drift> find_drifts(Course const& course, std::vector<CommitPair> const& steps,
                               std::vector<CommitPair> const& tried) {
  std::set<std::size_t> cuts;
  for (auto const& step : steps) cuts.insert(step.to);
  std::vector<Drift> drifts;
  DriftSearch const search(course, tried);
  for (auto start = course.levels.begin(); start != course.levels.end();) {
    auto const end = std::find_if(start + 1, course.levels.end(), [&](Level const& level) {
      return level.origin != start->origin || cuts.contains(level.node);
    });
    search.search({start, end}, drifts);
    start = end;
  }
  return drifts;
}

}  // namespace benchdock::host
