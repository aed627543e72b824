// Numbers, durations and sizes as people type them. Each reader throws a Problem that says what
// to write instead.
#pragma once

#include <optional>

#include "support/node.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// 12, 010 (ten), 1e6, 1_000_000, 4Ki, 0x10.
std::int64_t read_integer(Node const& node);
std::int64_t read_integer(Node const& node, std::int64_t min_value, std::int64_t max_value);

/// The same with fractions, and inf or .inf.
double read_real(Node const& node);

/// true, yes or on; false, no or off.
bool read_boolean(Node const& node);

/// 500 ms, 0.5s, 2min. It must be positive.
Seconds read_duration(Node const& node);

/// 2GiB, 500 MB, or a number of bytes.
std::int64_t read_size(Node const& node);

/// 2.5%, as 0.025.
double read_percent(Node const& node);

/// In the forms that the readers take.
std::string duration_text(Seconds duration);
std::string percent_text(double share);

/// Drops the last bits' noise from a sum or product of decimals, so that 0.1 * 3 is 0.3.
double tidy_decimal(double number);

}  // namespace benchdock::host
