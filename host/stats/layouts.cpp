// The effect of layouts is tested by a two-way analysis of variance on the logarithms, whose blocks
// of consecutive rounds take out the machine's slow drift.
#include "stats/layouts.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <map>
#include <ranges>
#include <set>

#include "model/layouts.hpp"

namespace benchdock::host {
namespace {

/// The chance of taking noise for an effect of layout.
constexpr double false_effect_rate = 0.005;

std::size_t offsets_of(Design const& design) { return std::min(design.layouts, sweep_length); }

/// Returns the effect of each place in a cycle of `period` rounds, on a log scale. The result is
/// empty if the effects could be noise. They are shrunk by the share of their spread that noise
/// explains.
std::vector<double> periodic_effects(Design const& design, std::span<double const> values,
                                     std::size_t period) {
  std::map<std::size_t, std::vector<double>> blocks;
  for (std::size_t i = 0; i < values.size(); ++i)
    blocks[design.rounds[i] / period].push_back(std::log(values[i]));
  std::erase_if(blocks, [&](auto const& block) { return block.second.size() < period; });
  if (period < 2 || blocks.size() < 2) return {};

  std::vector<double> effects(period);
  for (auto& [number, block] : blocks) {
    auto const level = mean_of(block);
    for (std::size_t i = 0; i < period; ++i) effects[i] += (block[i] -= level) / blocks.size();
  }
  double between = 0;
  double within = 0;
  for (auto const& [number, block] : blocks) {
    for (std::size_t i = 0; i < period; ++i) {
      between += std::pow(effects[i], 2);
      within += std::pow(block[i] - effects[i], 2) / (blocks.size() - 1);
    }
  }
  boost::math::fisher_f const null(period - 1.0, (period - 1.0) * (blocks.size() - 1.0));
  if (between < 1e-12 || between <= within * quantile(complement(null, false_effect_rate)))
    return {};
  for (auto& effect : effects) effect *= std::sqrt(1 - within / between);
  return effects;
}

Design design_of(Series const& series, std::size_t layouts) {
  Design design{.layouts = layouts};
  for (std::size_t round = 0; round < series.size(); ++round) {
    if (!series[round].empty()) design.rounds.push_back(round);
  }
  return design;
}

}  // namespace

std::size_t count_offsets(Design const& design) {
  std::set<std::size_t> offsets;
  for (auto const round : design.rounds) offsets.insert(round % offsets_of(design));
  return offsets.size();
}

bool can_compare_offsets(Design const& design) {
  std::map<std::size_t, std::size_t> sweep_sizes;
  for (auto const round : design.rounds) ++sweep_sizes[round / offsets_of(design)];
  return std::ranges::count(sweep_sizes | std::views::values, offsets_of(design)) >= 2;
}

bool offsets_matter(Design const& design, std::span<double const> values) {
  // With other counts, a layout's offset does not follow from its round's place in a sweep.
  return design.layouts % offsets_of(design) == 0 &&
         !periodic_effects(design, values, offsets_of(design)).empty();
}

std::vector<double> offset_weights(Design const& design) {
  std::map<std::size_t, double> counts;
  for (auto const round : design.rounds) ++counts[round % offsets_of(design)];
  std::vector<double> weights;
  weights.reserve(design.rounds.size());
  for (auto const round : design.rounds)
    weights.push_back(design.rounds.size() / counts[round % offsets_of(design)] / counts.size());
  return weights;
}

Estimate with_layout_error(double value, Design const& design, std::span<double const> residuals,
                           bool by_offset) {
  auto const count = residuals.size();
  auto const strata = by_offset ? offsets_of(design) : 1;
  std::vector<double> sums(strata);
  std::vector<double> sizes(strata);
  for (std::size_t i = 0; i < count; ++i) {
    sums[design.rounds[i] % strata] += residuals[i];
    ++sizes[design.rounds[i] % strata];
  }
  // One sweep shows no spread between sweeps, so with fewer than two the rounds are the units.
  bool const is_clustered = design.layouts >= 2 * sweep_length;
  struct Unit {
    double total = 0;
    double squares = 0;
    double rounds = 0;
  };
  std::map<std::size_t, Unit> units;
  for (std::size_t i = 0; i < count; ++i) {
    auto const round = design.rounds[i];
    auto const residual = residuals[i] - sums[round % strata] / sizes[round % strata];
    auto& unit = units[is_clustered ? round % design.layouts : round];
    unit = {unit.total + residual, unit.squares + residual * residual, unit.rounds + 1};
  }
  if (units.size() <= strata) return {.value = value, .workers = count};
  double between = 0;
  double within = 0;
  for (auto const& [number, unit] : units) {
    between += unit.total * unit.total;
    within += unit.squares - unit.total * unit.total / unit.rounds;
  }
  auto const degrees_of_freedom = static_cast<double>(units.size() - strata);
  Estimate estimate{value, std::sqrt(between * units.size() / degrees_of_freedom) / count,
                    degrees_of_freedom, count};
  if (!is_clustered) return estimate;
  estimate.layouts = design.layouts;
  estimate.layout_error.reset();
  if (count >= 2 * design.layouts) {
    auto const of_processes = within / (count - units.size()) / count;
    estimate.layout_error =
        std::sqrt(std::max(0.0, std::pow(estimate.relative_error, 2) - of_processes));
  }
  return estimate;
}

Estimate estimate_time(Series const& series, std::size_t layouts) {
  auto means = worker_means(series);
  if (means.empty()) return {};
  auto const design = design_of(series, layouts);
  auto const weights = offset_weights(design);
  double mean = 0;
  for (std::size_t i = 0; i < means.size(); ++i) mean += weights[i] * means[i] / means.size();
  bool const by_offset = offsets_matter(design, means);
  for (auto& one : means) one /= mean;
  return with_layout_error(mean, design, means, by_offset);
}

std::optional<std::pair<double, double>> layout_range(Series const& series, std::size_t layouts) {
  auto const design = design_of(series, layouts);
  auto const means = worker_means(series);
  // Each layout's own effect shows only once all of them have been measured twice.
  auto effects = periodic_effects(design, means, layouts);
  if (effects.empty()) effects = periodic_effects(design, means, offsets_of(design));
  if (effects.empty()) return std::nullopt;
  for (auto& effect : effects) effect = std::exp(effect);
  return std::pair(std::ranges::min(effects) / mean_of(effects),
                   std::ranges::max(effects) / mean_of(effects));
}

}  // namespace benchdock::host
