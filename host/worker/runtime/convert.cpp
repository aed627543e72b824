// Implements the conversions between kinds of value that abi.h promises.
#include "worker/runtime/convert.hpp"

#include <fmt/format.h>

#include "support/escape.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/streams/extension.hpp"

namespace benchdock::host {
namespace {

bool is_number(bd_value const& value) { return value.kind >= BD_BOOLEAN && value.kind <= BD_REAL; }

[[noreturn]] void raise_mismatch(bd_value const& value, std::int32_t kind) {
  auto const scalar = as_scalar(value);
  auto const found = !scalar                 ? detail::kind_name(value.kind)
                     : value.kind == BD_TEXT ? in_quotes(value.as.text)
                                             : to_text(*scalar);
  raise_error(fmt::format("expected {}, got {}", detail::kind_name(kind), found));
}

HeldValue element_of(AnyTensor const& tensor, std::size_t index) {
  HeldValue number;
  visit_dtype(tensor.dtype(), [&]<class T>(T /*type*/) {
    number = {Value(widen(static_cast<T const*>(tensor.data())[index])).raw(), Elements::borrow};
  });
  return number;
}

void flatten(bd_value const& value, std::span<std::int64_t const> shape,
             std::vector<bd_value>& numbers) {
  if (value.kind == BD_TENSOR) {
    if (value.as.tensor->ndim > 0) raise_error("expected a tensor, got a list of them; stack them");
    return flatten(element_of(*value.as.tensor, 0).raw(), shape, numbers);
  }
  if (!is_number(value) && value.kind != BD_LIST) raise_mismatch(value, BD_TENSOR);
  if (shape.empty() ? value.kind == BD_LIST : value.kind != BD_LIST || value.count != shape[0]) {
    raise_error("expected a tensor, got lists of differing lengths");
  }
  if (shape.empty()) numbers.push_back(value);
  for (auto const& item : list_items(value)) flatten(item, shape.subspan(1), numbers);
}

/// Converts a number, or nested lists of numbers, to a tensor. Its type is bool, int64 or float64,
/// as NumPy would choose.
HeldValue tensor_from_numbers(bd_value const& value) {
  std::vector<std::int64_t> shape;
  for (auto const* level = &value; level->kind == BD_LIST; level = level->as.items) {
    shape.push_back(level->count);
    if (level->count == 0) break;
  }
  std::vector<bd_value> numbers;
  flatten(value, shape, numbers);
  auto const fill = [&]<class T>(T /*type*/) {
    auto held = HeldValue::tensor(dtype_of<T>(), shape);
    std::ranges::transform(numbers, static_cast<T*>(held.raw().as.tensor->data),
                           [](bd_value const& number) {
                             return number.kind == BD_REAL ? static_cast<T>(number.as.real)
                                                           : static_cast<T>(number.as.integer);
                           });
    return held;
  };
  auto const widest =
      numbers.empty() ? BD_REAL : std::ranges::max(numbers, {}, &bd_value::kind).kind;
  return widest == BD_REAL ? fill(0.0) : widest == BD_INTEGER ? fill(std::int64_t{}) : fill(false);
}

/// Returns whether the value is a list that holds a tensor, as opposed to nested lists of numbers.
bool lists_tensors(bd_value const& value) {
  return std::ranges::count(list_items(value), BD_TENSOR, &bd_value::kind) > 0;
}

/// Converts a tensor to a stream of its slices. A list of tensors gives one part for each tensor.
HeldValue stream_from(HeldValue const& value) {
  auto const& raw = value.raw();
  if (raw.kind != BD_TENSOR && raw.kind != BD_LIST) raise_mismatch(raw, BD_STREAM);
  auto const tensors =
      convert(value, {.name = "tensors", .kind = BD_TENSOR, .is_list = true, .is_tuple = true});
  return slice_tensors(list_items(tensors.raw()));
}

HeldValue convert_one(HeldValue const& value, std::int32_t kind) {
  auto const& raw = value.raw();
  if (kind == BD_NONE || raw.kind == kind) return value;
  if (kind == BD_TENSOR) return tensor_from_numbers(raw);
  if (kind == BD_STREAM) return stream_from(value);
  if (kind == BD_FUNCTION && raw.kind == BD_TEXT) return op_as_function(raw.as.text);
  if (raw.kind == BD_TENSOR && raw.as.tensor->ndim == 0 && kind <= BD_REAL) {
    return convert_one(element_of(*raw.as.tensor, 0), kind);
  }
  if (kind == BD_REAL && raw.kind == BD_INTEGER)
    return HeldValue(Scalar(static_cast<double>(raw.as.integer)));
  if (std::int64_t whole = 0; kind == BD_INTEGER && detail::read_integer(raw, whole)) {
    return HeldValue(Scalar(whole));
  }
  raise_mismatch(raw, kind);
}

std::vector<HeldValue> items_for(HeldValue const& value, std::int32_t kind) {
  std::vector<HeldValue> items;
  auto const& raw = value.raw();
  if (raw.kind == BD_LIST) {
    for (std::size_t i = 0; i < list_items(raw).size(); ++i) items.push_back(value.item(i));
  } else if (raw.kind == BD_TENSOR && raw.as.tensor->ndim == 1 && kind != BD_NONE &&
             kind <= BD_REAL) {
    AnyTensor const tensor(*raw.as.tensor);
    for (std::size_t i = 0; i < tensor.size(); ++i) items.push_back(element_of(tensor, i));
  } else {
    items.push_back(value);
  }
  return items;
}

}  // namespace

HeldValue convert(HeldValue const& value, Slot const& slot) {
  std::optional<std::size_t> index;
  try {
    if (!slot.is_list) return convert_one(value, slot.kind);
    if (slot.is_tuple && !lists_tensors(value.raw()))
      return HeldValue::list({convert_one(value, slot.kind)});
    auto const fits = [&](bd_value const& item) { return item.kind == slot.kind; };
    if (value.kind() == BD_LIST && std::ranges::all_of(list_items(value.raw()), fits)) return value;
    auto items = items_for(value, slot.kind);
    for (index = 0; *index < items.size(); ++*index)
      items[*index] = convert_one(items[*index], slot.kind);
    return HeldValue::list(std::move(items));
  } catch (Error const& error) {
    raise_error(slot.name + (index ? fmt::format("[{}]", *index) : "") + ": " + error.what());
  }
}

std::string type_text(Slot const& slot) {
  std::string const one = slot.kind == BD_NONE ? "a value" : detail::kind_name(slot.kind);
  if (!slot.is_list) return slot.kind == BD_NONE ? "any value" : one;
  return "a list of " + one.substr(one.find(' ') + 1) + (slot.kind == BD_TEXT ? "" : "s");
}

}  // namespace benchdock::host
