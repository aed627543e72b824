// Tests every way of adding against the reference, and the reference against known sums.
#include "accumulate_n/add_n.hpp"

#include <benchdock/dtype.hpp>
#include <cmath>
#include <functional>
#include <random>

#include "accumulate_n/accumulator.hpp"
#include "accumulate_n/packets.hpp"
#include "plugins/compute/each_target.hpp"

namespace accumulate_n {
namespace {

using benchdock::BFloat16;
using benchdock::Float16;
using Adder = std::function<void(Terms const&, void*)>;

void accumulate(Terms const& terms, void* sum) {
  Accumulator accumulator(terms.type, terms.size);
  for (std::size_t k = 0; k < terms.count; ++k) accumulator.add(terms.arrays[k]);
  accumulator.read(sum);
}

/// What the CUDA kernel does, one thread after another, with a few threads to spare.
void add_on_grid(Terms const& terms, void* sum) {
  visit_type<Float16, BFloat16>(terms.type, [&]<class T, class Partial>(T, Partial) {
    auto const split = Split::of<T>(terms.size, is_aligned(terms));
    for (std::size_t thread = 0; thread < split.threads + 3; ++thread) {
      add_share<T, Partial>(terms, split, thread, static_cast<T*>(sum));
    }
  });
}

void for_each_adder(std::function<void(Adder const&)> const& body) {
  body(add_n_reference);
  body(add_n_eigen);
  body(add_on_grid);
  for_each_target([&] {
    body([](Terms const& terms, void* sum) { add_n_simd(terms, sum, 1); });
    body([](Terms const& terms, void* sum) { add_n_simd(terms, sum, 3); });
    body([](Terms const& terms, void* sum) { add_n_simd(terms, sum, 3, {3, 1024}); });
    body(accumulate);
  });
}

/// Adds arrays that are each filled with one term, and expects one sum throughout.
template <class T, class Number>
void expect_sum(Type type, std::vector<Number> const& terms, Number expected) {
  constexpr std::size_t size = 147;  // strips, single vectors and single lanes
  std::vector<std::vector<T>> inputs;
  std::vector<void const*> arrays;
  arrays.reserve(terms.size());
  for (Number const term : terms) arrays.push_back(inputs.emplace_back(size, T(term)).data());
  for_each_adder([&](Adder const& add) {
    std::vector<T> sum(size, T(Number{5}));
    add({type, size, arrays.data(), arrays.size()}, sum.data());
    for (T const element : sum) {
      ASSERT_EQ(testing::PrintToString(Number(element)), testing::PrintToString(expected));
      ASSERT_TRUE(std::isnan(expected) || Number(element) == expected);
    }
  });
}

TEST(AddN, RoundsSixteenBitSumsOnceInEitherOrder) {
  std::vector<float> terms(8, 0x1p-11F);
  terms.front() = 1;
  expect_sum<Float16>(Type::float16, terms, 1.00390625F);
  std::swap(terms.front(), terms.back());
  expect_sum<Float16>(Type::float16, terms, 1.00390625F);
  expect_sum<BFloat16>(Type::bfloat16, {1, 0x1p-8F, 0x1p-8F, 0x1p-8F}, 1.015625F);
}

TEST(AddN, RoundsTiesToEven) {
  expect_sum<Float16>(Type::float16, {1, 0x1p-11F}, 1.0F);
  expect_sum<BFloat16>(Type::bfloat16, {1, 0x1p-8F}, 1.0F);
}

TEST(AddN, KeepsInfinitiesNansSubnormalsAndTheSignOfZero) {
  expect_sum<Float16>(Type::float16, {6e4F, 6e4F}, INFINITY);
  expect_sum<Float16>(Type::float16, {6e4F, 6e4F, -6e4F}, 6e4F);
  expect_sum<Float16>(Type::float16, {-INFINITY, 1}, -INFINITY);
  expect_sum<Float16>(Type::float16, {0x1p-24F, 0x1p-23F}, 0x3p-24F);
  expect_sum<BFloat16>(Type::bfloat16, {NAN, 1}, NAN);
  expect_sum<float>(Type::float32, {-0.0F, -0.0F}, -0.0F);
  expect_sum<double>(Type::float64, {-0.0}, -0.0);
}

TEST(AddN, WrapsIntegers) {
  expect_sum<std::int32_t>(Type::int32, {INT32_MAX, 1, 1}, INT32_MIN + 1);
  expect_sum<std::int64_t>(Type::int64, {INT64_MIN, -1}, INT64_MAX);
}

template <class T>
void expect_the_references_bits(Type type, std::size_t size, std::size_t count) {
  std::mt19937_64 random(size + count);
  // The inputs overlap: at every alignment if their count is even, and else at 16 bytes.
  std::size_t const stride = count % 2 == 0 ? 1 : 16 / sizeof(T);
  std::vector<T> pool(size + count * stride);
  for (T& term : pool) {
    if constexpr (std::is_integral_v<T>) {
      term = static_cast<T>(random());
    } else {
      term = T(std::uniform_real_distribution<float>(-8, 8)(random));
    }
  }
  std::vector<void const*> arrays(count);
  for (auto& array : arrays) array = pool.data() + random() % count * stride;
  Terms const terms{type, size, arrays.data(), count};

  std::string expected(size * sizeof(T) + 16, '*');
  add_n_reference(terms, expected.data());
  for_each_adder([&](Adder const& add) {
    std::string sum(expected.size(), '*');
    add(terms, sum.data());
    ASSERT_TRUE(sum == expected) << int(type) << ": " << count << " of " << size;
  });
}

TEST(AddN, GivesTheReferencesBitsForEveryTypeSizeAndCount) {
  for (int index = 0; index <= int(Type::int64); ++index) {
    auto const type = static_cast<Type>(index);
    visit_type<Float16, BFloat16>(type, [&]<class T, class Partial>(T, Partial) {
      for (std::size_t const size : {0, 1, 127, 128, 2049}) {
        for (std::size_t const count : {1, 2, 7, 10, 11, 21, 50}) {
          expect_the_references_bits<T>(type, size, count);
        }
      }
      expect_the_references_bits<T>(type, 40001, 15);
    });
  }
}

}  // namespace
}  // namespace accumulate_n
