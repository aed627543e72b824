// Writes values straight to JSON text, without building a JSON node for each element.
#include "worker/call/printing.hpp"

#include <fmt/format.h>

#include "support/json.hpp"

namespace benchdock::host {
namespace {

template <class T>
void append_number(std::string& text, T number) {
  if constexpr (std::is_floating_point_v<T>) {
    // Every real is printed as a double, so that a reader that parses doubles gets its exact value.
    auto const digits = std::isnan(number) ? "nan" : fmt::format("{}", double{number});
    text += !std::isfinite(number)                            ? '"' + digits + '"'
            : digits.find_first_of(".e") == std::string::npos ? digits + ".0"
                                                              : digits;
  } else {
    text += std::is_same_v<T, bool> ? (number ? "true" : "false") : std::to_string(number);
  }
}

template <class Each>
void append_array(std::string& text, std::size_t count, Each const& each) {
  text += '[';
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) text += ", ";
    each(i);
  }
  text += ']';
}

void append_axis(std::string& text, AnyTensor const& tensor, std::size_t axis, std::size_t& next) {
  if (axis < tensor.shape().size()) {
    return append_array(text, tensor.shape()[axis],
                        [&](std::size_t) { append_axis(text, tensor, axis + 1, next); });
  }
  visit_dtype(tensor.dtype(), [&]<class T>(T /*type*/) {
    append_number(text, widen(static_cast<T const*>(tensor.data())[next++]));
  });
}

void append_value(std::string& text, bd_value const& value) {
  std::size_t first = 0;
  switch (value.kind) {
    case BD_BOOLEAN:
      return append_number(text, value.as.integer != 0);
    case BD_INTEGER:
      return append_number(text, value.as.integer);
    case BD_REAL:
      return append_number(text, value.as.real);
    case BD_TENSOR:
      return append_axis(text, *value.as.tensor, 0, first);
    case BD_LIST:
      return append_array(text, value.count,
                          [&](std::size_t i) { append_value(text, value.as.items[i]); });
    default:
      text += value.kind == BD_TEXT ? dump(value.as.text) : "null";
  }
}

}  // namespace

std::string outputs_as_json(Named<HeldValue> const& outputs) {
  std::string text = "{";
  for (auto const& [name, value] : outputs) {
    text += (text.size() > 1 ? ", " : "") + dump(name) + ": ";
    append_value(text, value.raw());
  }
  return text + "}\n";
}

}  // namespace benchdock::host
