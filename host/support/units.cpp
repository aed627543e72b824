// Formats quantities, each in the unit that suits its size.
#include "support/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

namespace benchdock::host {
namespace {

std::string scaled(double value, double step, std::initializer_list<char const*> units) {
  auto const* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  double const size = std::abs(value);
  if (size >= 1e6 || (size < 0.1 && size != 0)) return fmt::format("{:.3g}{}", value, *unit);
  return fmt::format("{:.{}f}{}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, *unit);
}

bool is_small_whole(double value) { return std::abs(value) < 1000 && value == std::round(value); }

}  // namespace

std::string format_time(Nanoseconds time) {
  return scaled(time.count(), 1000, {" ns", " us", " ms", " s"});
}

std::string format_count(double count) {
  if (!std::isfinite(count) || is_small_whole(count)) return fmt::format("{}", count);
  return scaled(count, 1000, {"", " k", " M", " G", " T", " P"});
}

std::string format_bytes(double bytes) {
  if (is_small_whole(bytes)) return fmt::format("{} B", bytes);
  return scaled(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB"});
}

std::string format_percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, std::abs(share) < 0.0995 ? 1 : 0);
}

std::string format_percent_bound(double share) {
  return fmt::format("{:.1f}%", std::ceil(1000 * share) / 10);
}

}  // namespace benchdock::host
