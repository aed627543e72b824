// How times grow, from made-up sweeps.
#include "analysis/growth.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace benchdock::host {
namespace {

std::string growth_with_noise(double (*time_of)(double),
                              std::vector<double> const& sizes = {16, 256, 4096, 65536}) {
  std::mt19937_64 random(1);
  std::vector<SizedTime> points;
  points.reserve(sizes.size());
  for (auto const size : sizes)
    points.push_back({size, time_of(size) * std::uniform_real_distribution(0.95, 1.05)(random)});
  return growth_of(points);
}

TEST(Growth, TheUsualCurvesAreToldApart) {
  EXPECT_EQ(growth_with_noise([](double) { return 7.0; }), "1");
  EXPECT_EQ(growth_with_noise([](double n) { return 3 * std::log(n); }), "log n");
  EXPECT_EQ(growth_with_noise([](double n) { return 3 * n; }), "n");
  EXPECT_EQ(growth_with_noise([](double n) { return n * std::log(n); }), "n log n");
  EXPECT_EQ(growth_with_noise([](double n) { return n * n / 9; }), "n^2");
  EXPECT_THAT(growth_with_noise([](double n) { return std::pow(n, 1.55); }),
              testing::StartsWith("n^1.5"));
}

TEST(Growth, NothingIsSaidOfTooFewOrIrregularPoints) {
  auto const linear = [](double n) { return n + 1; };
  EXPECT_EQ(growth_with_noise(linear, {10, 1000}), "");
  EXPECT_EQ(growth_with_noise(linear, {10, 11, 12}), "");
  EXPECT_EQ(growth_with_noise(linear, {0, 10, 100}), "");
  EXPECT_EQ(growth_with_noise([](double n) { return n == 256 ? 1e4 : 1; }), "");
}

TEST(Growth, AnOvertakingLiesBetweenTheSizesThatShowIt) {
  Results run;
  for (std::int64_t const size : {10, 100, 1000}) {
    auto const group = "p/sort/size:" + std::to_string(size);
    for (auto const& [how, time] : {std::pair{"insertion", size * size}, {"merge", 100 * size}}) {
      run.results.push_back({.id = group + "/how:" + how,
                             .case_name = "p/sort",
                             .params = {{"size", size}, {"how", how}},
                             .time_ns = Interval{1.0 * time},
                             .group = group,
                             .variants = "how"});
    }
    run.comparisons.push_back({.candidate = run.results.back().id,
                               .ratio = Interval{100.0 / size, 99.0 / size, 101.0 / size}});
  }
  auto const sweeps = read_sweeps(run);
  ASSERT_EQ(sweeps.size(), 1);
  EXPECT_EQ(sweeps[0].growths, (Named<std::string>{{"insertion", "n^2"}, {"merge", "n"}}));
  ASSERT_EQ(sweeps[0].overtakings.size(), 1);
  EXPECT_EQ(sweeps[0].overtakings[0].winner, "merge");
  EXPECT_EQ(sweeps[0].overtakings[0].after, 10);
  EXPECT_EQ(sweeps[0].overtakings[0].before, 1000);
}

}  // namespace
}  // namespace benchdock::host
