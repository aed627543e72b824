// Defines Scalar, the value of a parameter, and Named, a list of values with names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace benchdock::host {

using Scalar = std::variant<bool, std::int64_t, double, std::string>;

/// A list of name and value pairs. Unlike a map, it keeps the order of insertion. In JSON it is an
/// object.
template <class T>
using Named = std::vector<std::pair<std::string, T>>;

using Params = Named<Scalar>;

/// Returns a pointer to the value that has the given name, or null.
template <class List>
auto find_named(List& list, std::string_view name) -> decltype(&list.begin()->second) {
  for (auto& [key, value] : list) {
    if (key == name) return &value;
  }
  return nullptr;
}

template <class T>
void set_named(Named<T>& list, std::string const& name, T value) {
  if (auto* const found = find_named(list, name)) {
    *found = std::move(value);
  } else {
    list.emplace_back(name, std::move(value));
  }
}

/// Returns the shortest decimal, without an exponent, that reads back as exactly this number.
std::string plain_decimal(double number);

std::string to_text(Scalar const& value);

/// Returns the value of that name, which is added as a default value if there is none.
template <class T>
T& find_or_add(Named<T>& items, std::string const& name) {
  auto* const found = find_named(items, name);
  return found != nullptr ? *found : items.emplace_back(name, T{}).second;
}

}  // namespace benchdock::host
