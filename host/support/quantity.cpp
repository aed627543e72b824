// Parses a quantity as a number followed by a unit, and writes quantities back as text.
#include "support/quantity.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "support/escape.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

constexpr Unit binary_units[] = {{"", 1},         {"ki", 0x1p10},  {"mi", 0x1p20},
                                 {"gi", 0x1p30},  {"ti", 0x1p40},  {"kib", 0x1p10},
                                 {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
constexpr Unit byte_units[] = {{"b", 1}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}};
constexpr Unit ambiguous_units[] = {{"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"t", 1e12}};
constexpr Unit time_units[] = {{"h", 3600},     {"min", 60},    {"s", 1},       {"ms", 1e-3},
                               {"us", 1e-6},    {"ns", 1e-9},   {"µs", 1e-6},   {"μs", 1e-6},
                               {"sec", 1},      {"second", 1},  {"seconds", 1}, {"minute", 60},
                               {"minutes", 60}, {"hour", 3600}, {"hours", 3600}};

struct Quantity {
  long double exact;  // the number, in a type that holds any 64-bit integer exactly
  double real;        // the same number parsed straight to double, to avoid rounding twice
  std::string unit;   // in lower case
};

[[noreturn]] void refuse(Node const& node, std::string_view expected, std::string_view hint = {}) {
  throw Diagnostic(node.location,
                   fmt::format("expected {}, found {}{}{}", expected, in_quotes(node.text),
                               hint.empty() ? "" : "; ", hint));
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string without_separators(std::string_view text) {
  std::string kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    bool const separates = text[i] == '_' && i > 0 && i + 1 < text.size() &&
                           is_digit(text[i - 1]) && is_digit(text[i + 1]);
    if (!separates) kept += text[i];
  }
  return kept;
}

Quantity read_quantity(Node const& node, std::string_view expected) {
  auto const cleaned = without_separators(lower(trim(text_of(node, expected))));
  std::string_view text = cleaned;
  double const sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == ".inf") text.remove_prefix(1);
  bool const is_hex = text.starts_with("0x");
  if (is_hex) text.remove_prefix(2);

  Quantity quantity{};
  auto const format = is_hex ? std::chars_format::hex : std::chars_format::general;
  auto const* const end = text.data() + text.size();
  auto const [rest, error] = std::from_chars(text.data(), end, quantity.real, format);
  if (error == std::errc::result_out_of_range) refuse(node, expected, "it is out of range");
  if (error != std::errc{} || text[0] == '-' || std::isnan(quantity.real)) refuse(node, expected);
  if (rest != end && *rest == ',') {
    refuse(node, expected,
           "write a decimal with a point (1.5), thousands as 1_000, and a list as [1, 5]");
  }
  quantity.exact = quantity.real;
  std::from_chars(text.data(), rest, quantity.exact, format);
  return {sign * quantity.exact, sign * quantity.real, std::string(trim({rest, end}))};
}

double binary_factor(Node const& node, Quantity const& quantity, std::string_view expected) {
  if (auto const* const unit = find_by_name(binary_units, quantity.unit)) return unit->factor;
  auto const* const unit = find_by_name(ambiguous_units, quantity.unit);
  if (unit == nullptr) refuse(node, expected);
  throw Diagnostic(
      node.location,
      fmt::format("{} could count in 1000s or in 1024s; write {} or {}{}i", in_quotes(node.text),
                  plain_decimal(tidy_decimal(quantity.real * unit->factor)),
                  plain_decimal(quantity.real), "KMGT"[unit - ambiguous_units]));
}

std::int64_t to_integer(Node const& node, long double number) {
  if (number < -0x1p63L || number >= 0x1p63L) refuse(node, "an integer", "it overflows 64 bits");
  if (number != std::floor(number)) refuse(node, "an integer", "it has a fraction");
  return static_cast<std::int64_t>(number);
}

}  // namespace

std::int64_t read_integer(Node const& node) {
  auto const quantity = read_quantity(node, "an integer");
  return to_integer(node, quantity.exact * binary_factor(node, quantity, "an integer"));
}

std::int64_t read_integer(Node const& node, std::int64_t min_value, std::int64_t max_value) {
  auto const integer = read_integer(node);
  if (integer < min_value) refuse(node, fmt::format("at least {}", min_value));
  if (integer > max_value) refuse(node, fmt::format("at most {}", max_value));
  return integer;
}

double read_real(Node const& node) {
  auto const quantity = read_quantity(node, "a number");
  return quantity.real * binary_factor(node, quantity, "a number");
}

bool read_boolean(Node const& node) {
  auto const word = lower(trim(text_of(node, "true or false")));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  refuse(node, "true or false");
}

Seconds read_duration(Node const& node) {
  constexpr std::string_view expected = "a duration";
  auto const quantity = read_quantity(node, expected);
  auto const* const unit = find_by_name(time_units, quantity.unit);
  if (quantity.unit.empty()) {
    refuse(node, expected, fmt::format("it needs a unit, as in {0}s or {0}ms", quantity.real));
  }
  if (unit == nullptr) refuse(node, expected, "the units are ns, us, ms, s, min and h");
  auto const seconds = tidy_decimal(quantity.real * unit->factor);
  if (seconds <= 0 || seconds > 1e8) refuse(node, "a duration above 0 and under three years");
  return Seconds(seconds);
}

std::int64_t read_size(Node const& node) {
  constexpr std::string_view expected = "a size such as 2GiB";
  auto const quantity = read_quantity(node, expected);
  auto const* const unit = find_by_name(byte_units, quantity.unit);
  auto const factor = unit != nullptr ? unit->factor : binary_factor(node, quantity, expected);
  auto const bytes = to_integer(node, std::round(quantity.exact * factor));
  if (bytes <= 0) refuse(node, "a size above 0");
  return bytes;
}

std::pair<double, std::string> read_amount(Node const& node) {
  auto const quantity = read_quantity(node, "a number, which may have a unit");
  auto const text = trim(node.text);
  bool const is_multiple =
      !quantity.unit.ends_with('b') && (find_by_name(binary_units, quantity.unit) != nullptr ||
                                        find_by_name(ambiguous_units, quantity.unit) != nullptr);
  if (is_multiple) return {read_real(node), ""};
  return {quantity.real, std::string(text.substr(text.size() - quantity.unit.size()))};
}

double read_percent(Node const& node) {
  constexpr std::string_view expected = "a percentage";
  auto const quantity = read_quantity(node, expected);
  if (quantity.real < 0 || std::isinf(quantity.real)) refuse(node, "a percentage from 0%");
  if (quantity.unit.empty() && quantity.real != 0) {
    refuse(node, expected,
           fmt::format("write {}% or {}", quantity.real, percent_text(quantity.real)));
  }
  if (!quantity.unit.empty() && quantity.unit != "%") refuse(node, "a percentage such as 2%");
  return tidy_decimal(quantity.real / 100);
}

std::string duration_text(Seconds duration) {
  for (auto const& unit : time_units) {
    auto const count = tidy_decimal(duration.count() / unit.factor);
    if (count == std::floor(count)) return plain_decimal(count) + std::string(unit.name);
  }
  return plain_decimal(duration.count()) + "s";
}

std::string percent_text(double share) { return plain_decimal(tidy_decimal(share * 100)) + "%"; }

double tidy_decimal(double number) {
  auto const text = fmt::format("{:.15g}", number);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace benchdock::host
