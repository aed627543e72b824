// Conversion between C++ types and the values of the C boundary.
#pragma once

#include <benchdock/error.hpp>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock {

class AnyTensor;

/// A value to pass to the worker runtime. It owns text and lists, and borrows tensors and objects.
class Value {
 public:
  Value() = default;

  /// Converts a boolean, a number, text, a tensor, a range of any of these, or a type that has
  /// `bd_value to_value() const`.
  template <class T, class = std::enable_if_t<!std::is_same_v<T, Value>>>
  Value(T const& from) {
    if constexpr (std::is_integral_v<T>) {
      raw_.kind = std::is_same_v<T, bool> ? BD_BOOLEAN : BD_INTEGER;
      raw_.as.integer = static_cast<std::int64_t>(+from);
    } else if constexpr (std::is_floating_point_v<T>) {
      raw_.kind = BD_REAL;
      raw_.as.real = static_cast<double>(from);
    } else if constexpr (std::is_same_v<T, bd_value>) {
      raw_ = from;
    } else if constexpr (std::is_convertible_v<T const&, std::string_view>) {
      raw_.kind = BD_TEXT;
      raw_.as.text = own(std::string(std::string_view(from))).c_str();
    } else if constexpr (std::is_base_of_v<AnyTensor, T>) {
      raw_.kind = BD_TENSOR;
      raw_.as.tensor = &own(from.raw());
    } else if constexpr (converts_itself<T>(0)) {
      raw_ = from.to_value();
    } else if constexpr (is_range<T>(0)) {
      make_list(from);
    } else {
      static_assert(detail::never<T>,
                    "benchdock: a value is a boolean, a number, text, a tensor or a list of them");
    }
  }

  bd_value const& raw() const { return raw_; }

 private:
  template <class T>
  static constexpr auto converts_itself(int) -> decltype(std::declval<T>().to_value(), true) {
    return true;
  }
  template <class T>
  static constexpr bool converts_itself(...) {
    return false;
  }
  template <class T>
  static constexpr auto is_range(int) -> decltype(std::begin(std::declval<T const&>()), true) {
    return true;
  }
  template <class T>
  static constexpr bool is_range(...) {
    return false;
  }

  template <class T>
  T& own(T contents) {
    auto owner = std::make_shared<T>(std::move(contents));
    storage_ = owner;
    return *owner;
  }

  template <class Range>
  void make_list(Range const& range) {
    auto& [values, items] = own(std::pair<std::vector<Value>, std::vector<bd_value>>());
    for (auto const& item : range) items.push_back(values.emplace_back(item).raw());
    raw_.kind = BD_LIST;
    raw_.count = static_cast<std::int64_t>(items.size());
    raw_.as.items = items.data();
  }

  bd_value raw_{};
  std::shared_ptr<void> storage_;
};

namespace detail {

inline char const* kind_name(std::int32_t kind) {
  constexpr char const* names[] = {"nothing",  "a boolean", "an integer", "a real",    "text",
                                   "a tensor", "a list",    "a stream",   "a function"};
  return kind >= 0 && kind <= BD_FUNCTION ? names[kind] : "an unknown kind of value";
}

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

template <class T, class = void>
inline constexpr bool reads_itself = false;
template <class T>
inline constexpr bool reads_itself<T, std::void_t<decltype(T::kind)>> = true;

/// Reads an integer, or a real with no fraction. Returns false unless T can hold the value.
template <class T>
bool read_integer(bd_value const& value, T& out) {
  std::int64_t integer = value.as.integer;
  if (value.kind == BD_REAL && value.as.real >= -0x1p63 && value.as.real < 0x1p63) {
    integer = static_cast<std::int64_t>(value.as.real);
    if (static_cast<double>(integer) != value.as.real) return false;
  } else if (value.kind != BD_INTEGER) {
    return false;
  }
  out = static_cast<T>(integer);
  return static_cast<std::int64_t>(out) == integer && (std::is_signed_v<T> || integer >= 0);
}

/// Reads a value as T, or returns false if it holds another kind. An extension's type is readable
/// if it has a constant `kind` and a constructor from bd_value.
template <class T>
bool read(bd_value const& value, T& out) {
  if constexpr (std::is_same_v<T, bool>) {
    out = value.as.integer != 0;
    return value.kind == BD_BOOLEAN;
  } else if constexpr (std::is_integral_v<T>) {
    return read_integer(value, out);
  } else if constexpr (std::is_floating_point_v<T>) {
    out = value.kind == BD_REAL ? static_cast<T>(value.as.real) : static_cast<T>(value.as.integer);
    return value.kind == BD_REAL || value.kind == BD_INTEGER;
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view> ||
                       std::is_same_v<T, char const*>) {
    return value.kind == BD_TEXT && (out = value.as.text, true);
  } else if constexpr (std::is_same_v<T, AnyTensor>) {
    return value.kind == BD_TENSOR && (out = *value.as.tensor, true);
  } else if constexpr (is_vector<T>) {
    if (value.kind != BD_LIST) return false;
    out.reserve(static_cast<std::size_t>(value.count));
    for (std::int64_t i = 0; i < value.count; ++i) {
      typename T::value_type item{};
      if (!read(value.as.items[i], item)) return false;
      out.push_back(std::move(item));
    }
    return true;
  } else if constexpr (reads_itself<T>) {
    return value.kind == T::kind && (out = T(value), true);
  } else {
    static_assert(never<T>, "benchdock: get<T> gives bool, a number, std::string or a std::vector");
    return false;
  }
}

[[gnu::cold]] inline void raise_unreadable(bd_value const* value, char const* role,
                                           char const* name) {
  std::string const what = std::string(role) + " \"" + name + "\"";
  if (value == nullptr) return raise(BD_ERROR, "there is no " + what);
  std::string const held = value->kind == BD_INTEGER ? std::to_string(value->as.integer)
                           : value->kind == BD_REAL  ? std::to_string(value->as.real)
                                                     : kind_name(value->kind);
  raise(BD_ERROR, "the " + what + " is " + held + ", which does not fit the type asked for");
}

/// Returns a value as T, or raises an error that names the value by its `role` and `name`.
template <class T>
T value_as(bd_value const* value, char const* role, char const* name) {
  T out{};
  if (value != nullptr && read(*value, out)) return out;
  raise_unreadable(value, role, name);
  return T{};
}

}  // namespace detail

/// A borrowed name, which accepts a literal or a std::string without allocating.
class Name {
 public:
  Name(char const* text) : text_(text) {}
  Name(std::string const& text) : text_(text.c_str()) {}
  char const* c_str() const { return text_; }

 private:
  char const* text_;
};

}  // namespace benchdock
#pragma GCC visibility pop
