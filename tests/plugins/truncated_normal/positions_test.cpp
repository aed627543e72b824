// Tests that a sample depends on its position and parameters alone, however the work is divided.
#include <random>

#include "plugins/compute/each_target.hpp"
#include "plugins/truncated_normal/exact.hpp"
#include "truncated_normal/grid.hpp"
#include "truncated_normal/sample.hpp"

namespace truncated_normal {
namespace {

template <class T>
class Positions : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Positions, Reals);

/// Rows of both forms, with a parameter of each type.
class MixedRows {
 public:
  MixedRows(std::int64_t rows, std::int64_t length) : length_(length) {
    std::mt19937 random(3);
    for (std::int64_t row = 0; row < rows; ++row) {
      means_.push_back(static_cast<std::int32_t>(random() % 81) - 40);
      minima_.push_back(static_cast<float>(random() % 100) / -32);
      maxima_.push_back(static_cast<double>(1 + random() % 100) / 32);
    }
  }

  Request request() const {
    using enum Parameter::Type;
    return {std::ssize(means_),
            length_,
            {{means_.data(), int32, 1},
             {&stddev_, int64, std::ssize(means_)},
             {minima_.data(), float32, 1},
             {maxima_.data(), float64, 3}},
            9};
  }

 private:
  std::int64_t length_;
  std::int64_t stddev_ = 1;
  std::vector<std::int32_t> means_;
  std::vector<float> minima_;
  std::vector<double> maxima_;
};

constexpr float guard = 77;

/// With a guard element after the samples.
template <class T>
std::vector<T> on_vectors(Request const& request, int threads) {
  std::vector<T> samples(request.size() + 1, guard);
  sample_simd(request, samples.data(), threads);
  return samples;
}

/// What the CUDA kernel does, one thread after another.
template <class T>
std::vector<T> on_grid(Request const& request) {
  std::vector<T> samples(request.size() + 1, guard);
  Grid<T> const grid(request);
  EXPECT_LE(grid.max_rows() * sizeof(typename Grid<T>::SharedRow), 48 << 10);
  for (std::int64_t index = 0; index < grid.tiles(); ++index) {
    std::vector<typename Grid<T>::SharedRow> rows(grid.max_rows());
    auto const tile = grid.tile(index);
    for (int t = 0; t < grid.threads; ++t) grid.set_up(tile, t, rows.data());
    for (int t = 0; t < grid.threads; ++t) grid.sample(tile, t, rows.data(), samples.data());
  }
  return samples;
}

template <class T>
void expect_equal_but_for_rounding(std::vector<T> const& a, std::vector<T> const& b) {
  ASSERT_EQ(a.back(), guard);
  for (std::size_t i = 0; i < a.size(); ++i) {
    ASSERT_NEAR(a[i], b[i], sizeof(T) == 4 ? 1e-5 : 1e-12) << i;
  }
}

TYPED_TEST(Positions, GiveTheSameBitsForAnyThreadCount) {
  for (std::int64_t const length : {1, 7, 5000}) {
    MixedRows const rows(100003 / length, length);
    auto const alone = on_vectors<TypeParam>(rows.request(), 1);
    EXPECT_EQ(check_goodness_of_fit(rows.request(), alone.data()), "");
    for (int const threads : {2, 7})
      EXPECT_EQ(on_vectors<TypeParam>(rows.request(), threads), alone);
  }
}

TYPED_TEST(Positions, GiveTheSameBitsHoweverRowsAreCut) {
  for (Distribution const given : {Distribution{0, 1, -2, 2}, Distribution{0, 1, 50, 60}}) {
    for_each_target([&] {
      auto const whole = on_vectors<TypeParam>(request_for(given, 1, 9009), 1);
      for (std::int64_t const length : {1, 3, 99, 3003}) {
        EXPECT_EQ(on_vectors<TypeParam>(request_for(given, 9009 / length, length), 1), whole);
      }
    });
  }
}

TYPED_TEST(Positions, AreTheSameForTheCudaGridAndEveryVectorTarget) {
  for (std::int64_t const length : {1, 2, 5, 100, 1023, 1025, 9001}) {
    MixedRows const rows(30011 / length, length);
    auto const expected = on_grid<TypeParam>(rows.request());
    for_each_target(
        [&] { expect_equal_but_for_rounding(on_vectors<TypeParam>(rows.request(), 1), expected); });
  }
}

// The grid sets every row up in double, and has no piecewise form.
TEST(PlainRows, AreSampledAsPreciselyInFloatWhateverTheirNeighbours) {
  constexpr std::int64_t rows = 50000;
  std::mt19937 random(4);
  std::vector<float> minima(rows);
  std::vector<float> maxima(rows);
  for (std::int64_t i = 0; i < rows; ++i) {
    minima[i] = std::uniform_real_distribution(-6.0F, 3.5F)(random);
    maxima[i] = minima[i] + std::exp(std::uniform_real_distribution(-2.5F, 2.5F)(random));
  }
  float const mean = 0;
  double const stddev = 1;
  using enum Parameter::Type;
  Request const request{rows,
                        1,
                        {{&mean, float32, rows},
                         {&stddev, float64, rows},
                         {minima.data(), float32, 1},
                         {maxima.data(), float32, 1}},
                        5};
  auto const expected = on_grid<float>(request);
  for_each_target([&] {
    auto const samples = on_vectors<float>(request, 1);
    for (std::int64_t i = 0; i < rows; ++i) ASSERT_NEAR(samples[i], expected[i], 3e-6) << i;
    for (std::int64_t const i : {3, 64, 1001, 1002, 1003}) {
      auto const alike = request_for({0, 1, minima[i], maxima[i]}, i + 1, 1, 5);
      EXPECT_EQ(on_vectors<float>(alike, 1)[i], samples[i]) << i;
    }
  });
}

TEST(Grid, TakesSeveralPassesOverLargeRequests) {
  MixedRows const rows(21001, 101);
  ASSERT_LT(Grid<double>(rows.request()).tiles(), rows.request().size() / 1000);
  expect_equal_but_for_rounding(on_grid<double>(rows.request()),
                                on_vectors<double>(rows.request(), 2));
}

TEST(Grid, IndexesPastFourBillionElements) {
  Distribution const given{0, 1, -2, 2};
  Grid<float> const grid(request_for(given, 3, 5000000001));
  auto const last = grid.tile(grid.tiles() - 1);
  EXPECT_EQ(last.first_row, 2);
  EXPECT_EQ(last.begin + last.size, 15000000003);
  EXPECT_EQ(last.skipped + last.size, last.row_length);
}

TEST(Seeds, GiveOtherSamples) {
  Distribution const given{0, 1, -2, 2};
  EXPECT_NE(on_vectors<float>(request_for(given, 1, 4, 1), 1),
            on_vectors<float>(request_for(given, 1, 4, 1ULL << 40U | 1U), 1));
}

TEST(EmptyRequests, WriteNothing) {
  Distribution const given{0, 1, -2, 2};
  for (auto const& request : {request_for(given, 0, 5), request_for(given, 5, 0)}) {
    auto samples = on_vectors<float>(request, 2);
    sample_reference(request, samples.data());
    EXPECT_EQ(samples, std::vector{guard});
    EXPECT_EQ(check_goodness_of_fit(request, samples.data()), "");
  }
}

}  // namespace
}  // namespace truncated_normal
