// Formats quantities, each in the unit that suits its size.
#include "support/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>
#include <map>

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

Scale scale_of(std::string_view unit) {
  static std::map<std::string_view, Scale> const known{
      {"us", {1e3, "ns"}},    {"µs", {1e3, "ns"}},    {"ms", {1e6, "ns"}},   {"s", {1e9, "ns"}},
      {"min", {6e10, "ns"}},  {"bytes", {1, "B"}},    {"kB", {1e3, "B"}},    {"KB", {1e3, "B"}},
      {"MB", {1e6, "B"}},     {"GB", {1e9, "B"}},     {"TB", {1e12, "B"}},   {"KiB", {0x1p10, "B"}},
      {"MiB", {0x1p20, "B"}}, {"GiB", {0x1p30, "B"}}, {"TiB", {0x1p40, "B"}}};
  std::string const rate = unit.ends_with("/s") ? "/s" : "";
  auto const found = known.find(unit.substr(0, unit.size() - rate.size()));
  if (found == known.end()) return {1, std::string(unit)};
  return {found->second.factor, found->second.base + rate};
}

std::string format_quantity(double value, std::string_view unit) {
  if (!std::isfinite(value)) return std::isnan(value) ? "nan" : format_count(value);
  auto const [factor, base] = scale_of(unit);
  if (base == "ns") return format_time(Nanoseconds(value * factor));
  if (base == "B" || base == "B/s") return format_bytes(value * factor) + base.substr(1);
  return format_count(value) + (unit.empty() || unit == "%" || unit == "x" ? "" : " ") +
         std::string(unit);
}

std::string format_percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, std::abs(share) < 0.0995 ? 1 : 0);
}

std::string format_percent_bound(double share) {
  return fmt::format("{:.1f}%", std::ceil(1000 * share) / 10);
}

}  // namespace benchdock::host
