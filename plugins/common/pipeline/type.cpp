// Compares, measures and prints types.
#include "common/pipeline/type.hpp"

#include <algorithm>

#include "common/pipeline/error.hpp"

namespace pipeline {

bool fits(DType dtype, Shape shape, Type const& type) {
  return dtype == type.dtype && std::equal(shape.begin(), shape.end(), type.shape.begin(),
                                           type.shape.end(), [](auto given, auto declared) {
                                             return declared == varies || declared == given;
                                           });
}

bool fits(Spec const& given, Spec const& declared) {
  return std::equal(given.begin(), given.end(), declared.begin(), declared.end(),
                    [](Type const& a, Type const& b) { return fits(a.dtype, a.shape, b); });
}

bool unify(Spec& spec, Spec const& other) {
  Spec widened = spec;
  for (std::size_t part = 0; part < std::min(spec.size(), other.size()); ++part) {
    auto& shape = widened[part].shape;
    for (std::size_t axis = 0; axis < std::min(shape.size(), other[part].shape.size()); ++axis) {
      if (other[part].shape[axis] == varies) shape[axis] = varies;
    }
  }
  if (!fits(other, widened)) return false;
  spec = std::move(widened);
  return true;
}

bool is_fixed(Spec const& spec) {
  return std::all_of(spec.begin(), spec.end(), [](Type const& type) {
    return std::find(type.shape.begin(), type.shape.end(), varies) == type.shape.end();
  });
}

std::int64_t count_bytes(DType dtype, Shape shape) {
  auto bytes = static_cast<std::int64_t>(size_of(dtype));
  bool is_empty = false;
  for (auto const length : shape) {
    is_empty |= length == 0;
    if (length < 0 || (length > 0 && __builtin_mul_overflow(bytes, length, &bytes))) {
      fail("a tensor of {} cannot have the shape {}", to_string(dtype), to_string(shape));
    }
  }
  return is_empty ? 0 : bytes;
}

std::int64_t count_rows(Spec const& spec, std::string const& what) {
  if (spec.empty()) fail("{}: expected at least one tensor, got none", what);
  std::int64_t rows = varies;
  for (std::size_t i = 0; i < spec.size(); ++i) {
    if (spec[i].is_scalar()) fail("{}[{}]: expected a first axis to slice, got a scalar", what, i);
    if (rows == varies) rows = spec[i].shape[0];
    if (spec[i].shape[0] != varies && spec[i].shape[0] != rows) {
      fail("{}[{}]: expected a first axis of {} like those before it, got the shape {}", what, i,
           rows, to_string(spec[i].shape));
    }
  }
  return rows;
}

Spec row_spec(Spec spec) {
  for (auto& type : spec) type.shape.erase(type.shape.begin());
  return spec;
}

Spec stacked(Spec spec, std::int64_t rows) {
  for (auto& type : spec) type.shape = prepend(rows, type.shape);
  return spec;
}

Axes prepend(std::int64_t length, Shape shape) {
  Axes axes(shape.size() + 1, length);
  std::copy(shape.begin(), shape.end(), axes.begin() + 1);
  return axes;
}

std::string to_string(DType dtype) {
  constexpr char const* names[] = {"bool",     "int8",    "int16",  "int32",  "int64",
                                   "uint8",    "uint16",  "uint32", "uint64", "float16",
                                   "bfloat16", "float32", "float64"};
  return names[static_cast<int>(dtype)];
}

std::string to_string(Shape shape) {
  std::string text;
  for (auto const length : shape) {
    text += (text.empty() ? "" : ", ") + (length == varies ? "?" : std::to_string(length));
  }
  return "(" + text + ")";
}

std::string to_string(Type const& type) {
  return to_string(type.dtype) + (type.is_scalar() ? "" : to_string(type.shape));
}

std::string to_string(Spec const& spec) {
  std::string text;
  for (auto const& type : spec) text += (text.empty() ? "" : ", ") + to_string(type);
  return "[" + text + "]";
}

}  // namespace pipeline
