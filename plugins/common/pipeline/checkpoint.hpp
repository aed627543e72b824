// The bytes of a checkpoint: what cursors write and read, and the envelope around it.
#pragma once

#include <limits>
#include <string_view>

#include "common/pipeline/tensor.hpp"

namespace pipeline {

/// Raise it when any cursor's state changes its form, and keep reading the older ones.
inline constexpr std::int64_t checkpoint_version = 1;

class Writer {
 public:
  void integer(std::int64_t value);
  void real(double value);
  void text(std::string_view value);
  void tensors(std::span<Tensor const> values);

  std::string const& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Trusts nothing: what is out of range, or is missing, is an error.
class Reader {
 public:
  /// The greatest count that is believed, which leaves room to count on from it.
  static constexpr std::int64_t greatest_count = std::int64_t{1} << 60U;

  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  std::int64_t integer(std::int64_t least = 0, std::int64_t greatest = greatest_count);
  bool flag() { return integer(0, 1) == 1; }
  /// Finite, and not negative.
  double real();
  std::string_view text();
  Tuple tensors(Spec const& spec);

  /// Calls the checkpoint damaged unless `ok`.
  static void require(bool ok);
  bool is_spent() const { return bytes_.empty(); }

 private:
  std::string_view take(std::size_t count);

  std::string_view bytes_;
};

/// A magic number, the version, the pipeline's description, the state, and a CRC-32 of them all.
std::string seal(std::string_view description, std::string_view state);

/// The state inside. An error if the checkpoint is damaged, or has another description.
std::string_view unseal(std::string_view description, std::string_view checkpoint);

}  // namespace pipeline
