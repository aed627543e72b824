// Checks a sum. The tolerance covers the rounding of any order of addition, and nothing more.
//
// In any order, adding n numbers with unit roundoff u errs by at most (n - 1) u times the sum of
// their magnitudes (Jeannerod and Rump, "Improved error bounds for inner products", 2013).
#include "accumulate_n/ops.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;

/// The expected sums for one block of elements, with the magnitudes that bound their errors.
template <class T, bool = std::is_integral_v<T>>
struct Totals {
  using Partial = decltype(bd::widen(T{}));
  std::vector<double> sums;
  std::vector<double> magnitudes;

  explicit Totals(std::size_t size) : sums(size), magnitudes(size) {}

  void add(std::size_t i, T term) {
    sums[i] += bd::widen(term);
    magnitudes[i] += std::abs(bd::widen(term));
  }

  T expected(std::size_t i) const { return T(static_cast<Partial>(sums[i])); }

  bool allows(std::size_t i, std::size_t count, T found) const {
    using Limits = std::numeric_limits<Partial>;
    double const value = bd::widen(found);
    if (!std::isfinite(sums[i]) && bd::is_close(sums[i], value, {})) return true;
    // Whether a partial sum of finite terms overflows depends on the order of addition.
    bool const may_overflow = magnitudes[i] > Limits::max() && std::isfinite(sums[i]);
    if (may_overflow && !std::isfinite(value)) return true;
    // For float64 the bound is doubled, because the expected sum is a double with as much error.
    double const roundoff = Limits::epsilon() / (sizeof(Partial) == 8 ? 1 : 2);
    double const error = (static_cast<double>(count) - 1) * roundoff * magnitudes[i];
    auto const rounded = [](double x) { return bd::widen(T(static_cast<Partial>(x))); };
    return value >= rounded(sums[i] - error) && value <= rounded(sums[i] + error) &&
           std::isfinite(sums[i]);
  }
};

template <class T>
struct Totals<T, true> {
  std::vector<std::make_unsigned_t<T>> sums;

  explicit Totals(std::size_t size) : sums(size) {}

  void add(std::size_t i, T term) { sums[i] += term; }
  T expected(std::size_t i) const { return static_cast<T>(sums[i]); }
  bool allows(std::size_t i, std::size_t /*count*/, T found) const { return found == expected(i); }
};

template <class T>
void judge_block(bd::Outcome const& outcome, EachInput const& inputs, bd::Tensor<T const> sum,
                 std::size_t begin, std::size_t size) {
  Totals<T> totals(size);
  std::size_t count = 0;
  inputs([&, size](bd::AnyTensor const& input) {
    if (input.dtype() != sum.dtype() || input.shape() != sum.shape()) {
      outcome.require(false, bd::find_mismatch("sum", input, sum));
    }
    T const* const terms = static_cast<T const*>(input.data()) + begin;
    for (std::size_t i = 0; i < size; ++i) totals.add(i, terms[i]);
    ++count;
  });
  for (std::size_t i = 0; i < size; ++i) {
    T const found = sum[begin + i];
    if (totals.allows(i, count, found)) continue;
    outcome.require(
        false, bd::describe_mismatch("sum", sum.shape(), begin + i, totals.expected(i), found) +
                   ", adding " + std::to_string(count) + " of " + bd::to_string(sum.dtype()) + " " +
                   to_string(sum.shape()));
  }
}

}  // namespace

void judge_sum(bd::Outcome const& outcome, EachInput const& inputs, std::size_t block) {
  auto const sum = outcome.result<bd::AnyTensor>("sum");
  bool const known = visit_element(sum.dtype(), [&]<class T>(T) {
    std::size_t begin = 0;
    do {  // An empty sum has a shape to check too.
      std::size_t const size = std::min(block, sum.size() - begin);
      judge_block(outcome, inputs, sum.as<T const>(), begin, size);
      begin += size;
    } while (begin < sum.size());
  });
  outcome.require(known, "sum: expected the inputs' type, found " + bd::to_string(sum.dtype()));
}

}  // namespace accumulate_n
