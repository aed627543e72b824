// Stops the optimiser from removing the values and writes that a benchmark computes.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#pragma GCC visibility push(hidden)
namespace benchdock {
namespace detail {

#if defined(__x86_64__) && defined(__AVX512F__)
#define BENCHDOCK_REAL_REGISTER "v"
inline constexpr unsigned max_vector_bytes = 64;
#elif defined(__x86_64__) && defined(__AVX__)
#define BENCHDOCK_REAL_REGISTER "x"
inline constexpr unsigned max_vector_bytes = 32;
#elif defined(__x86_64__)
#define BENCHDOCK_REAL_REGISTER "x"
inline constexpr unsigned max_vector_bytes = 16;
#elif defined(__aarch64__)
#define BENCHDOCK_REAL_REGISTER "w"
inline constexpr unsigned max_vector_bytes = 16;
#else
#define BENCHDOCK_REAL_REGISTER "r"
inline constexpr unsigned max_vector_bytes = 0;
#endif

/// A SIMD vector is the only built-in type, besides arrays and pointers, that has a subscript.
template <class T, class = void>
inline constexpr bool is_simd = false;
template <class T>
inline constexpr bool is_simd<T, std::void_t<decltype(std::declval<T&>()[0])>> =
    !std::is_class_v<T> && !std::is_union_v<T> && !std::is_array_v<T> && !std::is_pointer_v<T>;

/// The registers that can hold a whole value.
enum class Registers { none, general, general_pair, real };

template <class T>
constexpr Registers registers_for() {
  __extension__ using Wide = __int128;
  __extension__ using UnsignedWide = unsigned __int128;
  if constexpr (std::is_same_v<T, Wide> || std::is_same_v<T, UnsignedWide>) {
    return Registers::general_pair;
  } else if constexpr (std::is_pointer_v<T>) {
    return Registers::general;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return sizeof(T) <= sizeof(void*) ? Registers::general : Registers::none;
  } else if constexpr (is_simd<T>) {
    return sizeof(T) >= 16 && sizeof(T) <= max_vector_bytes ? Registers::real : Registers::none;
  } else {
    return std::is_same_v<T, float> || std::is_same_v<T, double> ? Registers::real
                                                                 : Registers::none;
  }
}

/// Makes the compiler put `value` in a register.
template <class T>
[[gnu::always_inline]] inline void use_in_register(T const& value) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the constraints differ.
  if constexpr (registers_for<T>() == Registers::general) {
    asm volatile("" : : "r"(value) : "memory");
  } else if constexpr (registers_for<T>() == Registers::real) {
    asm volatile("" : : BENCHDOCK_REAL_REGISTER(value) : "memory");
  } else {
    asm volatile(""
                 :
                 : "r"(static_cast<std::uint64_t>(value)),
                   "r"(static_cast<std::uint64_t>(value >> 64U))
                 : "memory");
  }
}

/// Makes the compiler put `value` in a register, and assume that it has changed there.
template <class T>
[[gnu::always_inline]] inline void change_in_register(T& value) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the constraints differ.
  if constexpr (registers_for<T>() == Registers::general) {
    asm volatile("" : "+r"(value) : : "memory");
  } else if constexpr (registers_for<T>() == Registers::real) {
    asm volatile("" : "+" BENCHDOCK_REAL_REGISTER(value) : : "memory");
  } else {
    auto low = static_cast<std::uint64_t>(value);
    auto high = static_cast<std::uint64_t>(value >> 64U);
    asm volatile("" : "+r"(low), "+r"(high) : : "memory");
    __extension__ using UnsignedWide = unsigned __int128;
    value = static_cast<T>(static_cast<UnsignedWide>(high) << 64U | low);
  }
}

#undef BENCHDOCK_REAL_REGISTER

/// Makes the compiler hold an object in memory, and assume that it is read and changed there.
[[gnu::always_inline]] inline void expose(void const volatile* address) {
  asm volatile("" : : "r"(address) : "memory");
}

/// Keeps an lvalue that fits a register, without moving a local variable to the stack.
template <class T>
[[gnu::always_inline]] inline void keep_lvalue(T& value) {
#ifdef __clang__
  // clang removes an allocation, and the stores to it, if its address never escapes and every load
  // can be predicted. So an object that it cannot see whole is exposed, and any other is read by an
  // atomic load, which it does not predict on the heap. The condition leaves no branch.
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is what is meant
  constexpr auto size = sizeof(T);
  auto const visible_bytes = __builtin_object_size(&value, 2);
  if (size <= 8 ? visible_bytes == 0 : visible_bytes != size) {
    use_in_register<std::remove_const_t<T>>(value);
    return expose(&value);
  }
  std::remove_const_t<T> copy = value;
  if constexpr (size <= 8) __atomic_load(&value, &copy, __ATOMIC_RELAXED);
  if constexpr (std::is_const_v<T>) {
    use_in_register(copy);
  } else {
    change_in_register(copy);
    value = copy;
  }
#else
  if constexpr (std::is_const_v<T>) {
    use_in_register(value);
  } else {
    change_in_register(value);
  }
#endif
}

}  // namespace detail

/// Forces the compiler to compute `value`. If `value` is an lvalue, it is really read, the stores
/// to it are really made, and the compiler must assume that it may have changed. Of an object that
/// fits no register, the first and the last byte are read.
template <class T>
[[gnu::always_inline]] inline void keep(T&& value) {
  using Object = std::remove_reference_t<T>;
  using Plain = std::remove_cv_t<Object>;
  if constexpr (std::is_function_v<Object>) {
    detail::use_in_register(&value);
  } else if constexpr (detail::registers_for<Plain>() == detail::Registers::none) {
    auto const* const bytes = &reinterpret_cast<char const volatile&>(value);
    detail::expose(bytes);
    // A wider load would stall after narrower stores to the object's members.
    if constexpr (std::is_lvalue_reference_v<T> && !std::is_empty_v<Plain>)
      asm volatile("" : : "r"(+bytes[0]), "r"(+bytes[sizeof(Plain) - 1]));
  } else if constexpr (std::is_lvalue_reference_v<T> && !std::is_volatile_v<Object>) {
    detail::keep_lvalue(value);
  } else {
    Plain const copy = value;
    detail::use_in_register(copy);
  }
}

namespace detail {

/// Calls the body once, and stops the optimiser from removing its result or its writes.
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
