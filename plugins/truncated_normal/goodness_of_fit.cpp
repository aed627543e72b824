// The goodness-of-fit test. Each sample must be within its bounds, and the samples' CDF values
// (their levels) must be uniform. The test shares no formula with the samplers.
#include <fmt/format.h>

#include <numbers>
#include <optional>
#include <vector>

#include "common/random/philox.hpp"
#include "truncated_normal/interval.hpp"
#include "truncated_normal/sample.hpp"
#include "truncated_normal/uniformity.hpp"

namespace truncated_normal {
namespace {

// The test runs twice in every worker, so it must be quick. With more than `all_up_to` samples, it
// computes the levels of only `runs` evenly spaced runs of `run_length` samples.
constexpr std::int64_t all_up_to = 1 << 18;
constexpr std::int64_t runs = 256;
constexpr std::int64_t run_length = 256;

/// One row's CDF, accurate to about 1e-5.
class Cdf {
 public:
  Cdf(Distribution const& given, Interval const& interval, double epsilon, double tiniest)
      : interval_(interval),
        mode_(std::clamp(given.mean, given.min, given.max)),
        past_mean_(std::max(interval.a, 0.0L)),
        near_tail_(std::erfc(static_cast<double>(interval.a) / std::numbers::sqrt2)),
        total_(mass_to(std::min(interval.a < 0 ? interval.b : interval.width, 40.0L))) {
    long double const spread = std::min(interval.width, 1 / (1 + past_mean_));
    ulp_ = std::max<long double>(epsilon * std::abs(mode_), tiniest) / given.stddev;
    blur_ = static_cast<double>(std::min(1.0L, 512 * ulp_ / spread));
  }

  /// Whether the density at the sample, allowing for rounding, is above exp(-50) of the peak
  /// density.
  bool is_plausible(double sample) const {
    long double const distance = std::abs(from_mode(sample)) - 4 * ulp_;
    return distance <= 0 || distance * (past_mean_ + distance / 2) < 50;
  }

  /// Returns the sample's CDF value, with noise added. If a row can hold only a few distinct
  /// numbers, rounding makes its levels lumpy. Adding a small random amount modulo 1 hides the
  /// lumps, and leaves uniform levels uniform.
  double level(double sample, double uniform) const {
    double const exact = mass_to(from_mode(sample)) / total_;
    double const turned = (interval_.unit < 0 ? 1 - exact : exact) + 1 + (uniform - 0.5) * blur_;
    return turned - std::floor(turned);
  }

 private:
  long double from_mode(double sample) const { return (sample - mode_) / interval_.unit; }

  /// Returns a number proportional to the mass between the bound a and this distance from the mode.
  double mass_to(long double distance) const {
    long double const a = interval_.a;
    if (interval_.width * (1 + past_mean_) < 1e-6) {
      return static_cast<double>((distance - std::min(a, 0.0L)) / interval_.width);
    }
    if (a > 20) {  // This far out, the tail is density(z) / z, to a nearly constant part in z^2.
      return -std::expm1(-static_cast<double>(distance * (a + distance / 2 + 1 / a)));
    }
    return near_tail_ - std::erfc(static_cast<double>(past_mean_ + distance) / std::numbers::sqrt2);
  }

  Interval interval_;
  long double mode_;
  long double past_mean_;
  double near_tail_;
  double total_;
  long double ulp_;
  double blur_;
};

std::string describe(std::int64_t index, Request const& request) {
  auto const given = request.distribution(index / request.row_length);
  return fmt::format("mean {} and stddev {} on [{}, {}]", given.mean, given.stddev, given.min,
                     given.max);
}

template <class T>
std::string find_stray(Request const& request, T const* samples) {
  constexpr double largest = std::numeric_limits<T>::max();
  for (std::int64_t row = 0; row < request.rows; ++row) {
    double const min = std::max(request.parameters.min.at(row), -largest);
    double const max = std::min(request.parameters.max.at(row), largest);
    for (std::int64_t i = row * request.row_length; i < (row + 1) * request.row_length; ++i) {
      if (samples[i] >= min && samples[i] <= max) continue;
      return fmt::format("sample {}: expected a finite number within the bounds of {}, found {}", i,
                         describe(i, request), samples[i]);
    }
  }
  return {};
}

}  // namespace

template <class T>
std::string check_goodness_of_fit(Request const& request, T const* samples) {
  std::int64_t const size = request.size();
  if (size == 0) return {};
  if (auto stray = find_stray(request, samples); !stray.empty()) return stray;

  std::vector<double> levels(size <= all_up_to ? size : runs * run_length);
  std::int64_t const gap = (size - std::ssize(levels)) / (runs - 1);
  std::optional<Cdf> cdf;
  std::int64_t row_end = 0;
  philox::Block noise{};
  for (std::int64_t k = 0; k < std::ssize(levels); ++k) {
    std::int64_t const i = k + k / run_length * gap;
    if (i >= row_end) {
      row_end = (i / request.row_length + 1) * request.row_length;
      auto const given = request.distribution(i / request.row_length);
      cdf.emplace(given, Interval::of<T>(given), std::numeric_limits<T>::epsilon(),
                  std::numeric_limits<T>::denorm_min());
    }
    if (!cdf->is_plausible(samples[i])) {
      return fmt::format("sample {}: {} is too unlikely for {}", i, samples[i],
                         describe(i, request));
    }
    if (k % 4 == 0) noise = philox::block(request.seed, k, ~std::uint64_t{0});
    levels[k] = cdf->level(samples[i], philox::to_float(noise.words[k % 4]));
  }

  auto const fault = find_nonuniformity(levels);
  if (fault.empty()) return {};
  return fmt::format("{} samples do not fit {}{}: {}", levels.size(),
                     request.rows == 1 ? "" : "their rows, the first of which has ",
                     describe(0, request), fault);
}

template std::string check_goodness_of_fit(Request const&, float const*);
template std::string check_goodness_of_fit(Request const&, double const*);

}  // namespace truncated_normal
