// Validates the weights, and maintains the running estimate of the ratios.
#include "resampling/odds.hpp"

#include <cmath>
#include <numeric>

#include "common/pipeline/error.hpp"

namespace resampling {
namespace {

using pipeline::fail;

/// An estimate starts as if each class had been seen this many times.
constexpr std::int64_t first_count = 10;
/// The largest ratio is recomputed at most once in this many elements. With few classes, doing it
/// more often would be mostly overhead.
constexpr std::int64_t min_refresh_period = 16;

std::vector<double> normalised(std::vector<double> weights, char const* name) {
  double max_weight = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i]) || weights[i] < 0) {
      fail("{}[{}]: expected a finite weight of 0 or more, got {}", name, i, weights[i]);
    }
    max_weight = std::max(max_weight, weights[i]);
  }
  if (max_weight == 0) {
    fail("{}: expected a weight above 0, got {}", name, weights.empty() ? "none" : "all zeros");
  }
  for (auto& weight : weights) weight /= max_weight;  // So that the sum cannot overflow.
  double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (auto& weight : weights) weight /= sum;
  return weights;
}

}  // namespace

Weights::Weights(std::vector<double> wanted, std::optional<std::vector<double>> const& initial)
    : target(normalised(std::move(wanted), "target")), is_estimated(!initial) {
  auto const shares =
      initial ? normalised(*initial, "initial") : std::vector<double>(target.size(), first_count);
  if (shares.size() != target.size()) {
    fail("initial: expected {} weights like target, got {}", target.size(), shares.size());
  }
  for (std::size_t i = 0; i < target.size(); ++i) {
    ratios.push_back(target[i] == 0 ? 0 : target[i] / shares[i]);
    if (!std::isfinite(ratios[i])) {
      fail("initial[{}]: expected a share above 0, since target wants class {}, got {}", i, i,
           shares[i]);
    }
  }
  min_ratio = std::ranges::min(ratios);
  max_ratio = std::ranges::max(ratios);
}

Odds::Odds(Weights const& weights)
    : weights_(weights),
      ratios_(weights.ratios.data()),
      min_ratio_(weights.min_ratio),
      max_ratio_(weights.max_ratio),
      until_refresh_(std::max(classes(), min_refresh_period)) {
  if (!is_estimated()) return;
  estimates_ = weights.ratios;
  ratios_ = estimates_.data();
  counts_.assign(estimates_.size(), first_count);
  total_ = first_count * classes();
}

void Odds::refresh() {
  max_ratio_ = std::ranges::max(estimates_);
  until_refresh_ = std::max(classes(), min_refresh_period);
}

void Odds::save(pipeline::Writer& writer) const {
  if (!is_estimated()) return;
  for (auto const count : counts_) writer.integer(count);
  writer.real(max_ratio_);
  writer.integer(until_refresh_);
}

void Odds::restore(pipeline::Reader& reader) {
  if (!is_estimated()) return;
  total_ = 0;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    total_ += counts_[i] = reader.integer(first_count, pipeline::Reader::max_count - total_);
    estimates_[i] = weights_.target[i] / static_cast<double>(counts_[i]);
  }
  min_ratio_ = std::ranges::min(estimates_);
  max_ratio_ = reader.real();
  pipeline::Reader::require(max_ratio_ >= std::ranges::max(estimates_) &&
                            max_ratio_ <= weights_.max_ratio);
  until_refresh_ = reader.integer(1, until_refresh_);
}

}  // namespace resampling
