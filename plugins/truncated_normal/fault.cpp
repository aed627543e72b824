// Finds the parameters that cannot be sampled.
#include <fmt/format.h>

#include "truncated_normal/interval.hpp"
#include "truncated_normal/sample.hpp"

namespace truncated_normal {
namespace {

template <class T>
std::string fault_of(Distribution const& given) {
  constexpr double largest = std::numeric_limits<T>::max();
  constexpr auto type = sizeof(T) == 4 ? "float32" : "float64";
  if (!(std::abs(given.mean) <= largest)) {
    return fmt::format("mean must be finite in {}, got {}", type, given.mean);
  }
  if (!(given.stddev > 0) || given.stddev > largest) {
    return fmt::format("stddev must be positive and finite in {}, got {}", type, given.stddev);
  }
  if (!(given.min < given.max)) {
    return fmt::format("min must be below max, got min {} and max {}", given.min, given.max);
  }
  if (Extremes<T> const extremes(given); extremes.low > extremes.high) {
    return fmt::format("a finite {} must lie between min and max, got min {} and max {}", type,
                       given.min, given.max);
  }
  return {};
}

}  // namespace

template <class T>
std::string find_fault(Request const& request) {
  for (std::int64_t row = 0; row < request.rows; ++row) {
    auto fault = fault_of<T>(request.distribution(row));
    if (!fault.empty()) return request.rows == 1 ? fault : fmt::format("row {}: {}", row, fault);
  }
  return {};
}

template std::string find_fault<float>(Request const&);
template std::string find_fault<double>(Request const&);

}  // namespace truncated_normal
