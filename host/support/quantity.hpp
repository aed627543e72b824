// Reads numbers, durations and sizes as people type them. For bad input, each reader throws a
// Diagnostic that says what to write instead.
#pragma once

#include <optional>

#include "support/node.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// Accepts forms such as 12, 010 (which is ten), 1e6, 1_000_000, 4Ki and 0x10.
std::int64_t read_integer(Node const& node);
std::int64_t read_integer(Node const& node, std::int64_t min_value, std::int64_t max_value);

/// Accepts the forms that read_integer does, and also fractions, inf and .inf.
double read_real(Node const& node);

/// Accepts true, yes, on or 1, and false, no, off or 0.
bool read_boolean(Node const& node);

/// Accepts forms such as 500 ms, 0.5s and 2min. The duration must be positive.
Seconds read_duration(Node const& node);

/// Accepts forms such as 2GiB and 500 MB, or a plain number. Returns bytes.
std::int64_t read_size(Node const& node);

/// Accepts a number as read_real does, or a number with any unit, such as 2MiB or 80 MB/s. Returns
/// the number, and the unit as it was written.
std::pair<double, std::string> read_amount(Node const& node);

/// Returns a percentage as a fraction: 2.5% gives 0.025.
double read_percent(Node const& node);

/// These write a value in a form that read_duration or read_percent accepts.
std::string duration_text(Seconds duration);
std::string percent_text(double share);

/// Rounds to 15 significant digits to remove floating-point noise, so that 0.1 * 3 gives 0.3.
double tidy_decimal(double number);

}  // namespace benchdock::host
