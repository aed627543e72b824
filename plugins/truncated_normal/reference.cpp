// The rejection sampler of Robert, "Simulation of truncated normal variables" (1995).
#include <numbers>

#include "common/random/philox.hpp"
#include "truncated_normal/interval.hpp"
#include "truncated_normal/sample.hpp"

namespace truncated_normal {
namespace {

class RejectionSampler {
 public:
  RejectionSampler(double mean, Interval const& interval)
      : mean_(mean),
        interval_(interval),
        a_(static_cast<double>(std::clamp(interval.a, -1e150L, 1e150L))),
        width_(static_cast<double>(std::min(interval.width, 1e150L))),
        rate_((a_ + std::hypot(a_, 2.0)) / 2) {}

  /// Draws the sample at `position`. Attempt k uses the block at that position in Philox stream k.
  long double sample(std::uint64_t seed, std::uint64_t position) const {
    for (std::uint64_t attempt = 0;; ++attempt) {
      auto const block = philox::block(seed, position, attempt);
      double const u = philox::to_double(block.pair(0));
      double const exponential = -std::log1p(-philox::to_double(block.pair(1)));
      long double sample = 0;
      if (propose(u, exponential, sample)) return sample;
    }
  }

 private:
  // Makes one attempt, and returns whether it is accepted. The proposal distribution is chosen so
  // that at least 4 attempts in 10 succeed.
  bool propose(double u, double exponential, long double& sample) const {
    if (a_ < 0 && width_ > 2.5) {  // a normal proposal, by the Box-Muller transform
      double const z = std::sqrt(2 * exponential) * std::cos(2 * std::numbers::pi * u);
      sample = mean_ + interval_.unit * z;
      return z >= interval_.a && z <= interval_.b;
    }
    if (a_ < 0 || width_ * rate_ < 1) {  // a uniform proposal
      double const offset = u * width_;
      double const log_density_ratio =
          a_ < 0 ? (a_ + offset) * (a_ + offset) / 2 : offset * (a_ + offset / 2);
      sample = interval_.bound + interval_.unit * interval_.width * u;
      return exponential >= log_density_ratio;
    }
    // An exponential proposal. The optimal rate satisfies rate - a = 1 / rate, so using 1 / rate
    // avoids a subtraction that would cancel.
    double const offset = -std::log1p(-u) / rate_;
    double const from_peak = offset - 1 / rate_;
    sample = interval_.bound + interval_.unit * offset * (a_ < 1e150 ? 1 : a_ / interval_.a);
    return offset <= width_ && exponential >= from_peak * from_peak / 2;
  }

  double mean_;
  Interval interval_;
  double a_;
  double width_;
  double rate_;
};

}  // namespace

template <class T>
void sample_reference(Request const& request, T* samples) {
  if (request.size() == 0) return;
  for (std::int64_t row = 0; row < request.rows; ++row) {
    Distribution const given = request.distribution(row);
    RejectionSampler const sampler(given.mean, Interval::of<T>(given));
    Extremes<T> const extremes(given);
    for (std::int64_t i = row * request.row_length; i < (row + 1) * request.row_length; ++i) {
      samples[i] = static_cast<T>(
          std::clamp<long double>(sampler.sample(request.seed, i), extremes.low, extremes.high));
    }
  }
}

template void sample_reference(Request const&, float*);
template void sample_reference(Request const&, double*);

}  // namespace truncated_normal
