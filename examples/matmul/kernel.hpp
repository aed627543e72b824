// The library's own code, which knows nothing of benchdock: a matrix product whose tile of sums
// stays in registers.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace kernel {

#if defined(__AVX512F__)
using Vector = float __attribute__((vector_size(64)));
#elif defined(__AVX__)
using Vector = float __attribute__((vector_size(32)));
#else
using Vector = float __attribute__((vector_size(16)));
#endif

/// The matrices are stored by rows: `a` is m by k, `b` is k by n, and `c` is m by n.
struct Product {
  float const* a;
  float const* b;
  float* c;
  std::size_t m;
  std::size_t n;
  std::size_t k;
};

/// Computes one tile of `Rows` rows, each of which is `Columns` values of the type `Value`.
template <int Rows, int Columns, int Unroll, class Value>
void multiply_tile(Product const& product, std::size_t row, std::size_t column) {
  constexpr std::size_t lanes = std::is_same_v<Value, Vector> ? sizeof(Vector) / sizeof(float) : 1;
  auto const [a, b, c, m, n, k] = product;
  Value sums[Rows][Columns] = {};
  auto const add_step = [&sums](float const* left, std::size_t stride, float const* right) {
#pragma GCC unroll 16
    for (int j = 0; j < Columns; ++j) {
      Value value;
      std::memcpy(&value, right + j * lanes, sizeof value);
#pragma GCC unroll 16
      for (int i = 0; i < Rows; ++i) sums[i][j] += left[i * stride] * value;
    }
  };
  std::size_t step = 0;
  for (; step + Unroll <= k; step += Unroll) {
#pragma GCC unroll 16
    for (int u = 0; u < Unroll; ++u)
      add_step(a + row * k + step + u, k, b + (step + u) * n + column);
  }
  for (; step < k; ++step) add_step(a + row * k + step, k, b + step * n + column);
#pragma GCC unroll 16
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 16
    for (int j = 0; j < Columns; ++j) {
      Value const sum = sums[i][j];
      std::memcpy(c + (row + i) * n + column + j * lanes, &sum, sizeof sum);
    }
  }
}

/// Computes as many whole strips of that width as fit after `column`, and returns where they end.
template <int Rows, int Columns, int Unroll, class Value>
std::size_t multiply_strips(Product const& product, std::size_t column) {
  constexpr std::size_t width = Columns * sizeof(Value) / sizeof(float);
  for (; column + width <= product.n; column += width) {
    std::size_t row = 0;
    for (; row + Rows <= product.m; row += Rows)
      multiply_tile<Rows, Columns, Unroll, Value>(product, row, column);
    for (; row < product.m; ++row) multiply_tile<1, Columns, Unroll, Value>(product, row, column);
  }
  return column;
}

/// A tile has `Rows` rows of `Vectors` vectors, and takes `Unroll` steps along k at a time.
template <int Rows, int Vectors, int Unroll>
void multiply(Product const& product) {
  auto column = multiply_strips<Rows, Vectors, Unroll, Vector>(product, 0);
  column = multiply_strips<Rows, 1, Unroll, Vector>(product, column);
  multiply_strips<Rows, 1, 1, float>(product, column);
}

}  // namespace kernel
