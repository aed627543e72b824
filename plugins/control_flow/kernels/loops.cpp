// One loop for each op and dtype, written for the compiler to vectorise.
#include "control_flow/kernels/loops.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "control_flow/kernels/streaming.hpp"

namespace control_flow {
namespace {

/// A bool from outside may hold any byte, so booleans are read as bytes.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <class T>
T load(void const* data, std::size_t index) {
  return static_cast<T>(static_cast<Stored<T> const*>(data)[index]);
}

template <Op Operation, class T>
auto apply(T x, T y) {
  if constexpr (Operation == Op::less) {
    return x < y;
  } else if constexpr (std::is_same_v<T, bool>) {
    return Operation == Op::add ? x || y : x && y;
  } else {
    // Narrow integers would be promoted to int, whose overflow is undefined.
    using Wide = std::conditional_t<std::is_integral_v<T>, std::common_type_t<T, unsigned>, T>;
    return static_cast<T>(Operation == Op::add ? Wide(x) + Wide(y) : Wide(x) * Wide(y));
  }
}

template <Op Operation, class T>
void binary(void const* x, void const* y, void* out, std::size_t count, Single single) {
  auto* const results = static_cast<decltype(apply<Operation>(T(), T()))*>(out);
  if (single == Single::neither) {
    for (std::size_t i = 0; i < count; ++i)
      results[i] = apply<Operation>(load<T>(x, i), load<T>(y, i));
  } else if (single == Single::y || Operation != Op::less) {
    if (single == Single::x) std::swap(x, y);
    T const number = load<T>(y, 0);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) results[i] = apply<Operation>(load<T>(x, i), number);
  } else {
    T const number = load<T>(x, 0);
    for (std::size_t i = 0; i < count; ++i) results[i] = apply<Operation>(number, load<T>(y, i));
  }
}

template <Streamed Operation, class T>
void streaming(void const* x, void const* y, void* out, std::size_t count, Single single) {
  if (single == Single::x) std::swap(x, y);
  stream_binary(Operation, static_cast<T const*>(x), static_cast<T const*>(y),
                single == Single::neither ? 1 : 0, static_cast<T*>(out), count);
}

template <class T>
void tanh(void const* x, void const* /*y*/, void* out, std::size_t count, Single /*single*/) {
  for (std::size_t i = 0; i < count; ++i) static_cast<T*>(out)[i] = std::tanh(load<T>(x, i));
}

template <class To, class From>
To convert(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(x)) return 0;
    if (x <= static_cast<From>(Limits::min())) return Limits::min();
    if (x >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(x);
}

template <class From, class To>
void cast(void const* x, void const* /*y*/, void* out, std::size_t count, Single /*single*/) {
  for (std::size_t i = 0; i < count; ++i) static_cast<To*>(out)[i] = convert<To>(load<From>(x, i));
}

template <class Visitor>
void visit_number(DType dtype, Visitor visitor) {
  visit_integer(dtype, visitor);
  pipeline::visit_among<bool, float, double>(dtype, visitor);
}

/// Maps a signed integer type to its unsigned type. Sums and products have the same bits in both,
/// and unsigned overflow is defined to wrap.
template <class T>
auto without_sign() {
  if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    return std::make_unsigned_t<T>();
  } else {
    return T();
  }
}

}  // namespace

Loop find_loop(Op op, DType from, DType to) {
  Loop loop = nullptr;
  visit_number(from, [&]<class T>(T) {
    using Wrapping = decltype(without_sign<T>());
    if (op == Op::add) loop = binary<Op::add, Wrapping>;
    if (op == Op::multiply) loop = binary<Op::multiply, Wrapping>;
    if (op == Op::less) loop = binary<Op::less, T>;
    if (op == Op::cast) visit_number(to, [&]<class To>(To) { loop = cast<T, To>; });
    if constexpr (std::is_floating_point_v<T>) {
      if (op == Op::tanh) loop = tanh<T>;
    }
  });
  return loop;
}

Loop find_streaming_loop(Op op, DType dtype) {
  Loop loop = nullptr;
  pipeline::visit_among<float, double>(dtype, [&]<class T>(T) {
    if (op == Op::add) loop = streaming<Streamed::add, T>;
    if (op == Op::multiply) loop = streaming<Streamed::multiply, T>;
  });
  return loop;
}

}  // namespace control_flow
