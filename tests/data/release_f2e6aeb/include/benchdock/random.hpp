// Seeded random numbers and tensors for inputs. The values are the same with every standard
// library.
#pragma once

#include <benchdock/tensor.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The SplitMix64 generator. It also works with <random> and std::shuffle.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

  /// Returns a real in [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>((*this)() >> 11U) * 0x1p-53;
  }

  /// Returns an integer in [low, high].
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    auto const span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    auto const offset = span == 0 ? (*this)() : (*this)() % span;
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
  std::uint64_t state_;
};

}  // namespace benchdock
#pragma GCC visibility pop
