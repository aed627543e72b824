// Judges a sum, allowing for any order of addition and for nothing else.
//
// In any order, adding n numbers with unit roundoff u errs by at most (n - 1) u times the sum of
// their magnitudes (Jeannerod and Rump, "Improved error bounds for inner products", 2013).
#include "accumulate_n/ops.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;

constexpr std::size_t block = 1024;  // Its totals stay in the L1 cache.

/// The totals of one block of elements.
template <class T, bool = std::is_integral_v<T>>
struct Totals {
  using Partial = decltype(bd::widen(T{}));
  double sums[block]{};
  double magnitudes[block]{};

  void add(std::size_t i, T term) {
    sums[i] += bd::widen(term);
    magnitudes[i] += std::abs(bd::widen(term));
  }

  T expected(std::size_t i) const { return T(static_cast<Partial>(sums[i])); }

  bool allows(std::size_t i, std::size_t count, T found) const {
    using Limits = std::numeric_limits<Partial>;
    double const value = bd::widen(found);
    if (!std::isfinite(sums[i]) && bd::is_close(sums[i], value, {})) return true;
    // Whether finite terms overflow on the way depends on the order.
    bool const may_overflow = magnitudes[i] > Limits::max() && std::isfinite(sums[i]);
    if (may_overflow && !std::isfinite(value)) return true;
    // For float64, the total here has an error of that size too.
    double const roundoff = Limits::epsilon() / (sizeof(Partial) == 8 ? 1 : 2);
    double const error = static_cast<double>(count - 1) * roundoff * magnitudes[i];
    auto const rounded = [](double x) { return bd::widen(T(static_cast<Partial>(x))); };
    return value >= rounded(sums[i] - error) && value <= rounded(sums[i] + error) &&
           std::isfinite(sums[i]);
  }
};

template <class T>
struct Totals<T, true> {
  std::make_unsigned_t<T> sums[block]{};

  void add(std::size_t i, T term) { sums[i] += term; }
  T expected(std::size_t i) const { return static_cast<T>(sums[i]); }
  bool allows(std::size_t i, std::size_t /*count*/, T found) const { return found == expected(i); }
};

template <class T>
std::string find_wrong_element(std::vector<bd::AnyTensor> const& inputs, bd::Tensor<T const> sum) {
  for (std::size_t begin = 0; begin < sum.size(); begin += block) {
    std::size_t const size = std::min(block, sum.size() - begin);
    Totals<T> totals;
    for (auto const& input : inputs) {
      T const* const terms = static_cast<T const*>(input.data()) + begin;
      for (std::size_t i = 0; i < size; ++i) totals.add(i, terms[i]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      if (totals.allows(i, inputs.size(), sum[begin + i])) continue;
      return bd::describe_mismatch("sum", sum.shape(), begin + i, totals.expected(i),
                                   sum[begin + i]) +
             ", adding " + std::to_string(inputs.size()) + " of " + bd::to_string(sum.dtype()) +
             " " + to_string(sum.shape());
    }
  }
  return {};
}

}  // namespace

std::string find_wrong_sum(std::vector<bd::AnyTensor> const& inputs, bd::AnyTensor const& sum) {
  auto const& first = inputs.front();
  if (sum.dtype() != first.dtype() || sum.shape() != first.shape()) {
    return bd::find_mismatch("sum", first, sum);
  }
  std::string wrong;
  visit_element(sum.dtype(),
                [&]<class T>(T) { wrong = find_wrong_element(inputs, sum.as<T const>()); });
  return wrong;
}

}  // namespace accumulate_n
