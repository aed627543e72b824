// The ratios r(c) = target(c) / initial(c), given or estimated, and the decisions made from them.
// Below, m is the smallest ratio and M is the largest.
#pragma once

#include <algorithm>
#include <optional>

#include "common/pipeline/checkpoint.hpp"

namespace resampling {

/// The weights, checked and normalised.
struct Weights {
  Weights(std::vector<double> wanted, std::optional<std::vector<double>> const& initial);

  std::vector<double> target;
  /// r(c) for each class. If `initial` is not given, these are the starting estimates target(c) /
  /// count(c), which equal r(c) divided by the total count.
  std::vector<double> ratios;
  double min_ratio = 0;
  double max_ratio = 0;
  bool is_estimated;
};

/// Makes one cursor's accept-or-reject decisions. The average cost of a decision does not depend on
/// the number of classes.
class Odds {
 public:
  explicit Odds(Weights const& weights);
  Odds(Odds const&) = delete;
  Odds& operator=(Odds const&) = delete;

  std::int64_t classes() const { return std::ssize(weights_.target); }
  bool is_estimated() const { return weights_.is_estimated; }

  /// Updates the estimate with an element that was read. Call it only if `is_estimated()`.
  void observe(std::int64_t label) {
    estimates_[label] = weights_.target[label] / static_cast<double>(++counts_[label]);
    min_ratio_ = std::min(min_ratio_, estimates_[label]);
    ++total_;
    if (--until_refresh_ == 0) refresh();
  }

  /// Returns true with probability r / M, given `uniform` in [0, 1).
  bool keeps(std::int64_t label, double uniform) const {
    return uniform * max_ratio_ < ratios_[label];
  }

  /// Returns true with probability (r - m) / (M - m). Mixed mode uses it to filter.
  bool keeps_excess(std::int64_t label, double uniform) const {
    return uniform * (max_ratio_ - min_ratio_) < ratios_[label] - min_ratio_;
  }

  /// Returns true with probability m. Mixed mode then reads from its unfiltered cursor.
  bool takes_unfiltered(double uniform) const {
    return uniform < min_ratio_ * static_cast<double>(total_);
  }

  void save(pipeline::Writer& writer) const;
  void restore(pipeline::Reader& reader);

 private:
  void refresh();

  Weights const& weights_;
  std::vector<double> estimates_;
  std::vector<std::int64_t> counts_;
  double const* ratios_;
  double min_ratio_;
  // An upper bound on the ratios, recomputed about once in `classes()` elements. Counts only grow,
  // so a stale maximum is still a bound. Any bound gives the right shares; a stale bound only
  // rejects a little more.
  double max_ratio_;
  std::int64_t until_refresh_;
  std::int64_t total_ = 1;
};

}  // namespace resampling
