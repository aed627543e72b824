// Defines the time types, and formats quantities for people to read: three digits and a unit.
#pragma once

#include <chrono>
#include <string>

namespace benchdock::host {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Nanoseconds = std::chrono::duration<double, std::nano>;

std::string format_time(Nanoseconds time);  // 5.12 ms
std::string format_count(double count);     // 19.5 M
std::string format_bytes(double bytes);     // 1.50 GiB
std::string format_percent(double share);   // 0.6%

}  // namespace benchdock::host
