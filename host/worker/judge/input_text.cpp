// A small tensor is shown whole, and a large one by its range.
#include "worker/judge/input_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string describe_elements(AnyTensor const& tensor) {
  constexpr std::size_t max_shown = 6;
  auto numbers = numbers_in(tensor);
  auto const text_of = [&](double number, int digits) {
    return is_real(tensor.dtype()) ? fmt::format("{:.{}g}", number, digits)
                                   : fmt::format("{:.0f}", number);
  };
  if (numbers.size() <= max_shown) {
    std::vector<std::string> texts;
    texts.reserve(numbers.size());
    for (double const number : numbers) texts.push_back(text_of(number, 6));
    return "[" + join(texts, ", ") + "]";
  }
  bool const has_nan = std::erase_if(numbers, [](double x) { return std::isnan(x); }) > 0;
  if (numbers.empty()) return "all NaN";
  auto const [least, most] = std::ranges::minmax(numbers);
  return (least == most ? "all " + text_of(least, 6)
                        : "from " + text_of(least, 3) + " to " + text_of(most, 3)) +
         (has_nan ? " and NaN" : "");
}

std::string describe_value(bd_value const& value) {
  if (value.kind == BD_TEXT) return in_quotes(value.as.text);
  if (value.kind == BD_REAL) return fmt::format("{}", value.as.real);
  if (auto const scalar = as_scalar(value)) return to_text(*scalar);
  if (value.kind == BD_TENSOR) {
    AnyTensor const tensor(*value.as.tensor);
    return fmt::format("{} {} {}", to_string(tensor.dtype()), to_string(tensor.shape()),
                       describe_elements(tensor));
  }
  if (value.kind != BD_LIST) return detail::kind_name(value.kind);
  constexpr std::size_t max_shown = 4;
  auto const items = list_items(value);
  std::vector<std::string> texts;
  for (auto const& item : items.first(std::min(items.size(), max_shown)))
    texts.push_back(describe_value(item));
  if (items.size() > max_shown)
    texts.push_back(fmt::format("and {} more", items.size() - max_shown));
  return "[" + join(texts, ", ") + "]";
}

}  // namespace

std::string describe_arguments(bd_call const& call) {
  auto const arguments = call.arguments();
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < call.op().arguments.size(); ++i) {
    auto const& value = list_items(arguments.raw())[i];
    if (value.kind != BD_NONE)
      parts.push_back(call.op().arguments[i].name + " is " + describe_value(value));
  }
  return join(parts, ", ");
}

std::string describe_trial(std::int64_t index, bd_call const& call) {
  auto const arguments = describe_arguments(call);
  return fmt::format("trial {}{}{}", index, arguments.empty() ? "" : ": ", arguments);
}

std::vector<double> numbers_in(AnyTensor const& tensor, std::size_t most) {
  std::vector<double> numbers;
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T =
        std::conditional_t<std::is_same_v<decltype(type), bool>, std::uint8_t, decltype(type)>;
    std::span const elements(static_cast<T const*>(tensor.data()), std::min(tensor.size(), most));
    numbers.reserve(elements.size());
    for (auto const element : elements) numbers.push_back(static_cast<double>(widen(element)));
  });
  return numbers;
}

std::vector<double> numbers_in(bd_value const& value) {
  std::vector<double> numbers;
  if (value.kind == BD_REAL) numbers.push_back(value.as.real);
  for_each_tensor(value, [&](AnyTensor const& tensor) {
    std::ranges::copy(numbers_in(tensor), std::back_inserter(numbers));
  });
  return numbers;
}

}  // namespace benchdock::host
