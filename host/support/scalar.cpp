// Converts scalars to text.
#include "support/scalar.hpp"

#include <array>
#include <charconv>

namespace benchdock::host {

std::string plain_decimal(double number) {
  std::array<char, 400> digits{};  // The smallest double has 324 decimal places.
  auto const end =
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr;
  return {digits.begin(), end};
}

std::string to_text(Scalar const& value) {
  if (auto const* const flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (auto const* const integer = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*integer);
  }
  if (auto const* const real = std::get_if<double>(&value)) return plain_decimal(*real);
  return std::get<std::string>(value);
}

}  // namespace benchdock::host
