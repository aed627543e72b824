// Implements broadcasting and transposing, each as one strided copy.
#include "control_flow/kernels/layout.hpp"

#include <algorithm>

namespace control_flow {
namespace {

/// Writes the elements in row-major order, and returns their end. Strides are in bytes.
template <std::size_t Bytes>
char* gather(char* to, char const* from, Shape shape, Shape strides) {
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    if (shape.size() == 1) {
      to = std::copy_n(from + i * strides[0], Bytes, to);
    } else {
      to = gather<Bytes>(to, from + i * strides[0], shape.subspan(1), strides.subspan(1));
    }
  }
  return to;
}

void gather(Tensor const& x, Shape shape, Shape strides, Tensor& result) {
  auto* const to = static_cast<char*>(result.reuse(x.dtype(), shape));
  if (result.bytes() == 0) return;
  auto const bytes = size_of(x.dtype());
  auto const copy = bytes == 1   ? gather<1>
                    : bytes == 2 ? gather<2>
                    : bytes == 4 ? gather<4>
                                 : gather<8>;
  copy(to, x.data<char>(), shape, strides);
}

/// Returns the strides in bytes, from the last axis to the first. An axis of length 1 gets stride
/// 0.
Axes reversed_strides(Tensor const& x) {
  Axes strides;
  auto stride = static_cast<std::int64_t>(size_of(x.dtype()));
  for (auto length = x.shape().rbegin(); length != x.shape().rend(); stride *= *length++) {
    strides.push_back(*length == 1 ? 0 : stride);
  }
  return strides;
}

}  // namespace

Axes broadcast_shape(Node const& node, Shape x, Shape y) {
  Axes shape(std::max(x.size(), y.size()));
  for (std::size_t back = 1; back <= shape.size(); ++back) {
    auto const a = back <= x.size() ? x[x.size() - back] : 1;
    auto const b = back <= y.size() ? y[y.size() - back] : 1;
    if (a != b && a != 1 && b != 1 && a != pipeline::varies && b != pipeline::varies) {
      fail("node \"{}\": expected shapes that broadcast, got {} and {}", node.name,
           pipeline::to_string(x), pipeline::to_string(y));
    }
    shape[shape.size() - back] = a == 1 ? b : b == 1 ? a : std::max(a, b);
  }
  return shape;
}

Tensor broadcast(Tensor const& x, Shape shape) {
  if (std::ranges::equal(x.shape(), shape)) return x;
  auto strides = reversed_strides(x);
  strides.resize(shape.size(), 0);
  std::ranges::reverse(strides);
  Tensor result;
  gather(x, shape, strides, result);
  return result;
}

void transpose(Tensor const& x, Tensor& result) {
  gather(x, Axes(x.shape().rbegin(), x.shape().rend()), reversed_strides(x), result);
}

}  // namespace control_flow
