// The checkpoint format: the state that cursors write and read, and the envelope around that state.
#pragma once

#include <limits>
#include <string_view>

#include "common/pipeline/tensor.hpp"

namespace pipeline {

/// Increase this version when any cursor's saved state changes, and keep reading the older
/// versions.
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

/// Reads what Writer wrote. A value that is missing or out of range is an error.
class Reader {
 public:
  /// The largest count accepted by default, which leaves room to keep counting without overflow.
  static constexpr std::int64_t max_count = std::int64_t{1} << 60U;

  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  std::int64_t integer(std::int64_t minimum = 0, std::int64_t maximum = max_count);
  bool flag() { return integer(0, 1) == 1; }
  /// Reads a real, which must be finite and not negative.
  double real();
  std::string_view text();
  Tuple tensors(Spec const& spec);

  /// Throws "the checkpoint is damaged" unless `ok`.
  static void require(bool ok);
  bool is_spent() const { return bytes_.empty(); }

 private:
  std::string_view take(std::size_t count);

  std::string_view bytes_;
};

/// Wraps a cursor's state in an envelope: a magic string, the version, the pipeline's description,
/// the state, and a CRC-32 of them all.
std::string seal(std::string_view description, std::string_view state);

/// Returns the state inside an envelope. Throws if the checkpoint is damaged, or has another
/// description.
std::string_view unseal(std::string_view description, std::string_view checkpoint);

}  // namespace pipeline
