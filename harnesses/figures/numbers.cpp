// A text is read both ways: with a decimal point, and with a decimal comma.
#include "numbers.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>

namespace figures {
namespace {

/// Returns the text with a point for the decimal mark, and a comma for whatever groups its digits.
std::string in_english(std::string_view given, char mark) {
  static RE2 const around(R"(^[\s+]+|[.,]?\s*$)");
  static RE2 const separator(R"(['_ \x{A0}\x{2009}\x{2019}\x{202F}])");
  std::string text(given);
  RE2::GlobalReplace(&text, around, "");
  if (mark == ',')
    std::ranges::transform(text, text.begin(), [](char c) {
      return c == ',' ? '.' : c == '.' ? ',' : c;
    });
  RE2::GlobalReplace(&text, separator, ",");
  return text;
}

std::optional<Number> read_with(std::string_view given, char mark) {
  // In India, all groups but the last have two digits.
  static RE2 const form(
      R"(-?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(?:[eE]([+-]?\d{1,3}))?)");
  auto text = in_english(given, mark);
  std::string fraction;
  std::string exponent;
  if (!RE2::FullMatch(text, form, &fraction, &exponent)) return std::nullopt;
  std::erase(text, ',');
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    return std::nullopt;
  auto const power = (exponent.empty() ? 0 : std::stoi(exponent)) - std::ssize(fraction);
  return Number{value, std::pow(10.0, static_cast<double>(power))};
}

}  // namespace

char decimal_mark_of(std::string_view text) {
  bool const has_point = read_with(text, '.').has_value();
  bool const has_comma = read_with(text, ',').has_value();
  return has_point == has_comma ? '\0' : has_point ? '.' : ',';
}

Number read_number(std::string_view text, char declared, char likely) {
  auto const by_point = declared != ',' ? read_with(text, '.') : std::nullopt;
  auto const by_comma = declared != '.' ? read_with(text, ',') : std::nullopt;
  if (by_comma && (!by_point || likely == ',')) return *by_comma;
  if (!by_point) throw std::runtime_error("is not a number");
  // 1.234 has a decimal point unless something speaks against it, but 1,234 is common both ways.
  if (by_comma && likely == 0 && by_point->value != by_comma->value &&
      text.find('.') == std::string_view::npos) {
    throw std::runtime_error(
        "is ambiguous; give the figure `decimal: point` if that comma marks thousands, or else "
        "`decimal: comma`");
  }
  return *by_point;
}

}  // namespace figures
