// Keeps values and writes from the optimiser.
#pragma once

#include <type_traits>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The compiler must compute `value`, and may assume nothing about a variable afterwards.
template <class T>
[[gnu::always_inline]] inline void keep(T&& value) {
  using Plain = std::remove_reference_t<T>;
  constexpr bool is_variable = std::is_lvalue_reference_v<T> && !std::is_const_v<Plain>;
  constexpr bool is_word =
      (std::is_integral_v<Plain> || std::is_pointer_v<Plain> || std::is_enum_v<Plain>) &&
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is what is meant
      sizeof(std::conditional_t<std::is_function_v<Plain>, char, Plain>) <= sizeof(void*);
  if constexpr (is_word && is_variable) {
    asm volatile("" : "+r"(value) : : "memory");
  } else if constexpr (is_word) {
    asm volatile("" : : "r"(value) : "memory");
  } else {
    asm volatile("" : : "r"(&reinterpret_cast<char const volatile&>(value)) : "memory");
  }
}

namespace detail {

/// Calls the body once, and keeps what it returns and what it writes.
template <class Body, class... Inputs>
[[gnu::always_inline]] inline void run_kept(Body& body, Inputs&&... inputs) {
  if constexpr (std::is_void_v<std::invoke_result_t<Body&, Inputs...>>) {
    body(static_cast<Inputs&&>(inputs)...);
    asm volatile("" : : : "memory");
  } else {
    keep(body(static_cast<Inputs&&>(inputs)...));
  }
}

}  // namespace detail
}  // namespace benchdock
#pragma GCC visibility pop
