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

/// Rounds up, as a bound must not be understated: 0.1201 gives 12.1%.
std::string format_percent_bound(double share);

}  // namespace benchdock::host
