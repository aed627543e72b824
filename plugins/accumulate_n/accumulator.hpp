// A running sum, whose memory does not grow with the number of inputs.
#pragma once

#include <vector>

#include "accumulate_n/add_n.hpp"

namespace accumulate_n {

/// Adds inputs one at a time. The result has the same bits as add_n's over the same inputs.
class Accumulator {
 public:
  Accumulator(Type type, std::size_t size) : type_(type), size_(size) {
    // The identity of floating-point addition is -0: from +0, a sum of -0s would lose its sign.
    std::uint64_t const zeros = type == Type::int32 || type == Type::int64 ? 0
                                : type == Type::float64                    ? 0x8000000000000000
                                                                           : 0x8000000080000000;
    partial_.assign((size * partial_size_of(type) + 7) / 8, zeros);
  }

  /// Adds an array to the sum. The array may be freed when this returns.
  void add(void const* array) { add_to_partial({type_, size_, &array, 1}, partial_.data()); }

  void read(void* sum) const { round_partial(type_, size_, partial_.data(), sum); }

 private:
  Type type_;
  std::size_t size_;
  std::vector<std::uint64_t> partial_;
};

}  // namespace accumulate_n
