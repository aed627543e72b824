// The ratios r(c) = target(c) / initial(c), given or estimated, and the decisions made from them.
#pragma once

#include <algorithm>
#include <optional>

#include "common/pipeline/checkpoint.hpp"

namespace resampling {

/// The weights, checked and normalised.
struct Weights {
  Weights(std::vector<double> wanted, std::optional<std::vector<double>> const& initial);

  std::vector<double> target;
  /// With no `initial`: target(c) / count(c) at the start, which is r(c) over the total count.
  std::vector<double> ratios;
  double least = 0;
  double greatest = 0;
  bool is_estimated;
};

/// One cursor's odds. Every step takes the same time for any number of classes.
class Odds {
 public:
  explicit Odds(Weights const& weights);
  Odds(Odds const&) = delete;
  Odds& operator=(Odds const&) = delete;

  std::int64_t classes() const { return std::ssize(weights_.target); }
  bool is_estimated() const { return weights_.is_estimated; }

  /// Counts an element that was read. Only for an estimate.
  void observe(std::int64_t label) {
    estimates_[label] = weights_.target[label] / static_cast<double>(++counts_[label]);
    least_ = std::min(least_, estimates_[label]);
    ++total_;
    if (--until_refresh_ == 0) refresh();
  }

  /// With probability r / M, for `uniform` in [0, 1).
  bool keeps(std::int64_t label, double uniform) const {
    return uniform * greatest_ < ratios_[label];
  }

  /// With probability (r - m) / (M - m).
  bool keeps_excess(std::int64_t label, double uniform) const {
    return uniform * (greatest_ - least_) < ratios_[label] - least_;
  }

  /// With probability m.
  bool takes_unfiltered(double uniform) const {
    return uniform < least_ * static_cast<double>(total_);
  }

  void save(pipeline::Writer& writer) const;
  void restore(pipeline::Reader& reader);

 private:
  void refresh();

  Weights const& weights_;
  std::vector<double> estimates_;
  std::vector<std::int64_t> counts_;
  double const* ratios_;
  double least_;
  // Counts only grow, so an old greatest ratio is still a bound. Any bound gives the right shares,
  // and an old one only rejects a little more. So it is found anew once in `classes()` elements.
  double greatest_;
  std::int64_t until_refresh_;
  std::int64_t total_ = 1;
};

}  // namespace resampling
