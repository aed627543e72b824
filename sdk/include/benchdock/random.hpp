// Seeded random numbers and tensors for inputs. The values are the same with every standard
// library.
#pragma once

#include <benchdock/hard_draws.hpp>
#include <benchdock/tensor.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The SplitMix64 generator. It also works with <random> and std::shuffle. For some seeds of
/// the judge's, its draws favour ties and extremes; see hard_draws.hpp.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed)
      : is_hard_(detail::HardDraws::is_asked_by(seed)), state_(seed), hard_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    return is_hard_ ? static_cast<result_type>(hard_.integer(INT64_MIN, INT64_MAX, next()))
                    : next();
  }

  /// Returns a real in [low, high).
  double uniform(double low = 0, double high = 1) {
    auto const bits = next();
    auto const plain = low + (high - low) * (static_cast<double>(bits >> 11U) * 0x1p-53);
    return is_hard_ ? hard_.uniform(low, high, bits).value_or(plain) : plain;
  }

  /// Returns an integer in [low, high].
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    if (is_hard_) return hard_.integer(low, high, next());
    auto const span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    auto const offset = span == 0 ? next() : next() % span;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + offset);
  }

  /// Returns a tensor whose elements are uniform between `low` and `high`. Both ends may occur.
  template <class T>
  Array<T> tensor(Shape shape, double low = 0, double high = 1) {
    Array<T> array(shape);
    for (T& element : array) {
      if constexpr (std::is_integral_v<T>) {
        element = static_cast<T>(
            integer(static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)));
      } else {
        element = T(static_cast<decltype(widen(element))>(uniform(low, high)));
      }
    }
    return array;
  }

 private:
  result_type next() { return detail::mix_bits(state_ += 0x9E3779B97F4A7C15U); }

  bool is_hard_;
  std::uint64_t state_;
  detail::HardDraws hard_;
};

}  // namespace benchdock
#pragma GCC visibility pop
