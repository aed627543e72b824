// Brings a figure to a unit that does not change from row to row, or from side to side.
#pragma once

#include <string>

#include "numbers.hpp"

namespace figures {

struct Unit {
  std::string base;  // ns, B, B/s, items/s, nothing for a count, or else as it was written
  double factor = 1;

  bool is_rate() const { return base.ends_with("/s"); }
};

/// A unit from the declaration is the same everywhere, so one that is not known does no harm.
Unit declared_unit(std::string const& text);

/// One from the output may be another in the next row. Throws std::runtime_error if its scale is
/// not certain. A prefix alone, such as the k of 10.5k, scales the unit that is `declared`.
Unit printed_unit(std::string const& text, std::string const& declared);

/// Returns nanoseconds. A rate is inverted, and gives the time for one byte or one item. Throws
/// std::runtime_error if the unit is neither a time nor a rate.
Number as_time(Number number, Unit const& unit);

}  // namespace figures
