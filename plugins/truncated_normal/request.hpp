// Describes what to sample: rows of equal length, each with its own distribution.
#pragma once

#include <cstdint>

#include "common/host_device.hpp"

namespace truncated_normal {

/// A normal distribution cut to [min, max]. The bounds are absolute, and may be infinite.
template <class Real>
struct BasicDistribution {
  Real mean;
  Real stddev;
  Real min;
  Real max;
};
using Distribution = BasicDistribution<double>;

/// The values of one parameter (mean, stddev, min or max) for all rows.
struct Parameter {
  enum class Type { float32, float64, int32, int64 };

  void const* values;
  Type type;
  std::int64_t rows_per_value;  // 1 if each row has its own value; `rows` if all share one

  /// Calls `visitor` with the values as a pointer to their own type.
  template <class Visitor>
  BENCHDOCK_HOST_DEVICE auto visit(Visitor visitor) const {
    if (type == Type::float32) return visitor(static_cast<float const*>(values));
    if (type == Type::float64) return visitor(static_cast<double const*>(values));
    if (type == Type::int32) return visitor(static_cast<std::int32_t const*>(values));
    return visitor(static_cast<std::int64_t const*>(values));
  }

  BENCHDOCK_HOST_DEVICE std::int64_t index(std::int64_t row) const {
    if (rows_per_value == 1) return row;
    return row < rows_per_value ? 0 : row / rows_per_value;
  }

  BENCHDOCK_HOST_DEVICE double at(std::int64_t row) const {
    return visit([i = index(row)](auto const* typed) { return static_cast<double>(typed[i]); });
  }
};

struct Request {
  std::int64_t rows;
  std::int64_t row_length;
  BasicDistribution<Parameter> parameters;
  std::uint64_t seed;

  BENCHDOCK_HOST_DEVICE std::int64_t size() const { return rows * row_length; }

  BENCHDOCK_HOST_DEVICE Distribution distribution(std::int64_t row) const {
    return {parameters.mean.at(row), parameters.stddev.at(row), parameters.min.at(row),
            parameters.max.at(row)};
  }
};

}  // namespace truncated_normal
