// Tests a step's producers, its sums and its peak memory.
#include "accumulate_n/step/step.hpp"

#include <cmath>

#include "accumulate_n/step/link.hpp"
#include "common/compute/philox_fill.hpp"
#include "common/random/philox.hpp"
#include "plugins/compute/each_target.hpp"

namespace accumulate_n {
namespace {

constexpr Order orders[] = {Order::replicated, Order::unordered, Order::ordered, Order::reversed};
constexpr Method methods[] = {Method::add_n, Method::first, Method::merge, Method::shape};

TEST(FillUniform, GivesPhiloxsWordsInOrder) {
  for_each_target([] {
    std::vector<float> out(4099);
    compute::fill_uniform(7, 5, 3, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      ASSERT_EQ(out[i], philox::to_float(philox::block(7, 5 + i / 4, 3).words[i % 4]));
    }
  });
}

TEST(FillNextLink, IsTanhOfOnePlusAnyNumber) {
  std::vector<float> in{-1e30F, 1e30F};
  for (int i = -12000; i <= 12000; ++i) in.push_back(static_cast<float>(i) / 1000);
  for_each_target([&] {
    std::vector<float> out(in.size());
    fill_next_link(in.data(), out);
    for (std::size_t i = 0; i < in.size(); ++i) ASSERT_NEAR(out[i], std::tanh(1.0 + in[i]), 1e-6);
  });
}

TEST(ExpectedSum, FollowsTheChainLinkByLink) {
  double x = philox::to_float(philox::block(4, 0).words[0]);
  double sum = 0;
  for (int k = 0; k < 300; ++k, x = std::tanh(1 + x)) sum += x;
  EXPECT_NEAR(expected_sum({Order::ordered, Method::add_n, 1, 300}, 4)[0], sum, 1e-8);
}

void expect_right_sums(StepOptions const& options) {
  Step step(options);
  for (std::uint64_t const seed : {1, 2}) {
    auto const expected = expected_sum(options, seed);
    auto const sum = step.run(seed);
    ASSERT_EQ(sum.size(), options.size);
    for (std::size_t i = 0; i < sum.size(); ++i) ASSERT_NEAR(sum[i], expected[i], 1e-4);
  }
}

TEST(Step, GivesTheSameSumByEveryMethod) {
  for (Order const order : orders) {
    for (Method const method : methods) {
      SCOPED_TRACE(testing::Message() << "order " << int(order) << ", method " << int(method));
      expect_right_sums({order, method, 131, 1, 1});
      expect_right_sums({order, method, 0, 3, 1});
      expect_right_sums({order, method, 131, 30, 1});
      expect_right_sums({order, method, 4099, 30, 4});
    }
  }
}

std::size_t peak_buffers(Order order, Method method) {
  Step step({order, method, 4096, 300, 2});
  for (int seed = 0; seed < 3; ++seed) step.run(seed);
  return step.peak_bytes() / (4096 * sizeof(float));
}

TEST(Step, HoldsEveryInputUntilAddingStarts) {
  EXPECT_EQ(peak_buffers(Order::ordered, Method::add_n), 301);
  EXPECT_EQ(peak_buffers(Order::reversed, Method::add_n), 301);
  EXPECT_EQ(peak_buffers(Order::reversed, Method::first), 301);
  EXPECT_EQ(peak_buffers(Order::replicated, Method::add_n), 2);
}

TEST(Step, HoldsAHandfulWhenAddingOnArrival) {
  for (Order const order : orders) {
    EXPECT_LE(peak_buffers(order, Method::merge), 5);
    EXPECT_LE(peak_buffers(order, Method::shape), 5);
  }
}

}  // namespace
}  // namespace accumulate_n
