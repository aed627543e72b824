// The nodes are eliminated from the last to the first, as in the star-mesh transform of a network
// of resistors. Each level then follows from earlier ones, and so does its variance (Takahashi,
// Fagan and Chin, 1973). The time is linear in the nodes while few rises span any one of
// them.
#include "stats/levels.hpp"

#include <algorithm>
#include <cmath>

namespace benchdock::host {
namespace {

/// No weight is ever subtracted, so an exact rise can simply have a vast one.
constexpr double exact_variance = 1e-60;

/// A rise with this variance tells nothing, but has the covariance of its two nodes worked out.
constexpr double idle_variance = 1e60;

/// Says that a node's level is that of an earlier node, plus `offset`.
struct Tether {
  std::size_t node = 0;
  double offset = 0;
  double weight = 0;
  double covariance = 0;  // of the two fitted levels
};

class LevelFit {
 public:
  explicit LevelFit(std::span<Rise const> rises)
      : first_(std::ranges::min(rises, {}, &Rise::from).from),
        nodes_(std::ranges::max(rises, {}, &Rise::to).to + 1 - first_) {
    for (auto const& [from, to, value, variance] : rises) {
      at(from).is_named = at(to).is_named = true;
      tie(to, {from, value, 1 / std::max(variance, exact_variance)});
    }
    for (auto node = first_ + nodes_.size(); node-- > first_;) eliminate(node);
    for (auto node = first_; node < first_ + nodes_.size(); ++node) solve(node);
  }

  /// Returns the squared residuals, as a multiple of what the variances lead one to expect, but at
  /// least 1.
  double misfit(std::span<Rise const> rises) {
    double squares = 0;
    double freedom = 0;
    for (auto const& [from, to, value, variance] : rises) {
      if (variance <= 0 || variance >= idle_variance) continue;
      auto const fitted = between(from, to);
      squares += std::pow(fitted.value - value, 2) / variance;
      freedom += 1 - fitted.variance / variance;
    }
    return freedom > 0.5 ? std::max(1.0, squares / freedom) : 1;
  }

  /// A rise must name both nodes.
  Level between(std::size_t from, std::size_t to) {
    return {to, from, at(to).level.value - at(from).level.value,
            std::max(0.0, covariance(to, to) + covariance(from, from) - 2 * covariance(from, to))};
  }

  std::vector<Level> levels() const {
    std::vector<Level> named;
    for (auto const& node : nodes_) {
      if (node.is_named) named.push_back(node.level);
    }
    return named;
  }

 private:
  struct Node {
    bool is_named = false;
    std::vector<Tether> tethers;
    double weight = 0;  // of them all
    Level level;
  };

  Node& at(std::size_t node) { return nodes_[node - first_]; }

  void tie(std::size_t node, Tether const& tether) {
    auto& tethers = at(node).tethers;
    auto const same = std::ranges::find(tethers, tether.node, &Tether::node);
    at(node).weight += tether.weight;
    if (same == tethers.end()) return tethers.push_back(tether);
    auto const weight = same->weight + tether.weight;
    same->offset =
        same->offset * (same->weight / weight) + tether.offset * (tether.weight / weight);
    same->weight = weight;
  }

  void eliminate(std::size_t node) {
    for (auto const& later : at(node).tethers) {
      for (auto const& earlier : at(node).tethers) {
        if (earlier.node < later.node)
          tie(later.node, {earlier.node, earlier.offset - later.offset,
                           earlier.weight * (later.weight / at(node).weight)});
      }
    }
  }

  /// The two nodes must be the same, or tethered to each other.
  double covariance(std::size_t one, std::size_t other) {
    if (one == other) return at(one).level.variance;
    auto const& tethers = at(std::max(one, other)).tethers;
    return std::ranges::find(tethers, std::min(one, other), &Tether::node)->covariance;
  }

  void solve(std::size_t node) {
    auto& [is_named, tethers, weight, level] = at(node);
    level = {node, node, 0, tethers.empty() ? 0 : 1 / weight};
    for (auto& tether : tethers) {
      for (auto const& other : tethers)
        tether.covariance += other.weight / weight * covariance(other.node, tether.node);
      level.origin = at(tether.node).level.origin;
      level.value += tether.weight / weight * (at(tether.node).level.value + tether.offset);
      level.variance += tether.weight / weight * tether.covariance;
    }
  }

  std::size_t first_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<Level> fit_levels(std::span<Rise const> rises) {
  if (rises.empty()) return {};
  LevelFit fit(rises);
  auto const scale = fit.misfit(rises);
  auto levels = fit.levels();
  for (auto& level : levels) level.variance *= scale;
  return levels;
}

Level fit_between(std::span<Rise const> rises, std::size_t from, std::size_t to) {
  std::vector all(rises.begin(), rises.end());
  all.push_back({from, to, 0, idle_variance});
  LevelFit fit(all);
  auto level = fit.between(from, to);
  level.variance *= fit.misfit(all);
  return level;
}

}  // namespace benchdock::host
