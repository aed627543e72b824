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

TEST(Growth, IsReadOnlyAlongASize) {
  auto const has_growth = [](std::string const& param, std::int64_t unit, bool counts_items) {
    Results run;
    for (std::int64_t const value : {unit, 3 * unit, 9 * unit}) {
      run.results.push_back(
          {.case_name = "p/c", .params = {{param, value}}, .time_ns = Interval{7.0 * value}});
      run.results.back().items = counts_items ? value : 1;
    }
    return !read_sweeps(run).empty();
  };
  for (char const* const name : {"size", "n", "num_users", "table-rows"})
    EXPECT_TRUE(has_growth(name, 1, false)) << name;
  for (char const* const name : {"level", "seed", "threads", "num_threads", "tile_size", "arg0"})
    EXPECT_FALSE(has_growth(name, 1, false)) << name;
  EXPECT_TRUE(has_growth("arg0", 1000, false));
  EXPECT_TRUE(has_growth("users", 1, true));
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
