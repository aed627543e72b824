// Defines the time types, and formats quantities for people to read: three digits and a unit.
#pragma once

#include <chrono>
#include <string>

namespace benchdock::host {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Nanoseconds = std::chrono::duration<double, std::nano>;

inline Clock::time_point time_after(Clock::time_point start, Seconds time) {
  return start + std::chrono::duration_cast<Clock::duration>(time);
}

std::string format_time(Nanoseconds time);  // 5.12 ms
std::string format_count(double count);     // 19.5 M
std::string format_bytes(double bytes);     // 1.50 GiB
std::string format_percent(double share);   // 0.6%

/// A unit as a multiple of its base unit: ms is 1e6 of ns, and MB/s is 1e6 of B/s. A unit that is
/// not known is its own base.
struct Scale {
  double factor = 1;
  std::string base;
};
Scale scale_of(std::string_view unit);

/// Formats a value of any unit, and scales it if that is a unit of time or of bytes.
std::string format_quantity(double value, std::string_view unit);

/// Rounds up, as a bound must not be understated: 0.1201 gives 12.1%.
std::string format_percent_bound(double share);

}  // namespace benchdock::host
