// A list of types for a case to run over.
#pragma once

#include <benchdock/dtype.hpp>
#include <string_view>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// Tells a case over types which type to use, if its function has a second parameter. In C++17,
/// whose lambdas cannot name a type, read it as `typename decltype(tag)::type`.
template <class T>
struct Type {
  using type = T;
};

namespace detail {

/// Returns NumPy's name for a number type, and "string" for std::string. Other types get the
/// compiler's spelling, which differs between compilers.
template <class T>
std::string type_name() {
  if constexpr ((std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_same_v<T, Float16> ||
                std::is_same_v<T, BFloat16>) {
    return to_string(dtype_of<T>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else {
    std::string_view signature = __PRETTY_FUNCTION__;
    signature.remove_prefix(signature.find("T = ") + 4);
    return std::string(signature.substr(0, signature.size() - 1).substr(0, signature.find(';')));
  }
}

/// Whether `Function` is called as `function.operator()<T>(argument)`, as `[]<class T>(State&)` is.
template <class Function, class T, class Argument, class = void>
inline constexpr bool takes_type = false;
template <class Function, class T, class Argument>
inline constexpr bool takes_type<Function, T, Argument,
                                 std::void_t<decltype(std::declval<Function const&>().template
                                                      operator()<T>(std::declval<Argument>()))>> =
    true;

}  // namespace detail

/// A list of types: `Types<float, double>{}`, or with names of your own,
/// `Types<Map, HashMap>{"map", "hash_map"}`.
template <class... Ts>
struct Types {
  static_assert(sizeof...(Ts) > 0, "benchdock: Types needs at least one type");

  Types() : names{detail::type_name<Ts>()...} {}
  Types(std::conditional_t<true, char const*, Ts>... given) : names{std::string(given)...} {}

  /// Calls `visitor(Type<T>{})` for the type of that name.
  template <class Visitor>
  void visit(std::string const& name, Visitor&& visitor) const {
    std::size_t index = 0;
    static_cast<void>(((names[index++] == name && (visitor(Type<Ts>{}), true)) || ...));
  }

  std::vector<std::string> names;
};

}  // namespace benchdock
#pragma GCC visibility pop
