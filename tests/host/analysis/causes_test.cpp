// Causes, from made-up samples.
#include "analysis/causes.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Maps a stack such as "main;parse" to its nanoseconds.
using TrueTimes = std::map<std::string, double>;

double total_of(TrueTimes const& times) {
  double total = 0;
  for (auto const& [stack, time] : times) total += time;
  return total;
}

SampledRounds draw_samples(TrueTimes const& times, std::mt19937_64& random) {
  constexpr int samples = 400;
  SampledRounds sampled{.rounds = std::vector<SampledRounds::Round>(16, {.samples = samples})};
  for (auto const& [stack, time] : times) {
    std::vector<std::size_t> frames;
    for (auto const& name : split(stack, ';')) {
      if (find_by_name(sampled.functions, name) == nullptr) sampled.functions.push_back({name});
      frames.push_back(find_by_name(sampled.functions, name) - sampled.functions.data());
    }
    std::binomial_distribution<int> hits(samples, time / total_of(times));
    for (auto& round : sampled.rounds)
      round.stacks.push_back({frames, 1.0 * hits(random) / samples});
  }
  return sampled;
}

/// A function's code is its first letter, so a name may change while its code stays.
std::vector<Cause> causes_between(TrueTimes const& before, TrueTimes const& after,
                                  std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::array const sampled{draw_samples(before, random), draw_samples(after, random)};
  auto const side = [](SampledRounds const& of) {
    return ProfiledSide{of, [&of](std::string const& name) {
                          return find_by_name(of.functions, name) != nullptr ? name.substr(0, 1)
                                                                             : "";
                        }};
  };
  auto const ratio = total_of(after) / total_of(before);
  return find_causes(side(sampled[0]), side(sampled[1]), total_of(before),
                     {ratio, 0.995 * ratio, 1.005 * ratio}, 0.01);
}

std::vector<std::string> functions_of(std::vector<Cause> const& causes) {
  std::vector<std::string> names(causes.size());
  std::ranges::transform(causes, names.begin(), &Cause::function);
  return names;
}

using testing::ElementsAre;

TEST(Causes, TheIntervalHoldsAndUnchangedFunctionsAreSeldomBlamed) {
  TrueTimes before;
  for (int i = 0; i < 20; ++i) before["main;f" + std::to_string(i)] = 50;
  auto after = before;
  after["main;f7"] += 100;
  int holds = 0;
  int blames_others = 0;
  for (int seed = 0; seed < 100; ++seed) {
    auto const causes = causes_between(before, after, seed);
    ASSERT_EQ(causes.at(0).function, "f7");
    holds += causes[0].difference_ns.low < 100 && 100 < causes[0].difference_ns.high ? 1 : 0;
    blames_others += causes.size() > 1 ? 1 : 0;
  }
  EXPECT_GE(holds, 95);
  EXPECT_LE(blames_others, 5);
}

TEST(Causes, InliningAndOutliningAreNoLossAndNoGain) {
  TrueTimes const apart{
      {"main", 100}, {"main;outer", 100}, {"main;outer;inner", 300}, {"main;slowed", 100}};
  TrueTimes const inlined{{"main", 500}, {"main;slowed", 200}};
  EXPECT_THAT(functions_of(causes_between(apart, inlined)), ElementsAre("slowed"));
  EXPECT_THAT(functions_of(causes_between(inlined, apart)), ElementsAre("slowed"));
}

TEST(Causes, ARenameIsNoLossAndNoGain) {
  auto const causes = causes_between(
      {{"main;parse", 400}, {"main;parse;token", 100}, {"main;slowed", 100}},
      {{"main;parse_all", 400}, {"main;parse_all;token", 100}, {"main;slowed", 200}});
  EXPECT_THAT(functions_of(causes), ElementsAre("slowed"));
}

TEST(Causes, AReplacementIsOneCauseAndANewFunctionIsAdded) {
  auto const replaced =
      causes_between({{"main", 300}, {"main;quick", 100}}, {{"main", 300}, {"main;bubble", 400}});
  ASSERT_THAT(functions_of(replaced), ElementsAre("bubble"));
  EXPECT_EQ(replaced[0].replaces, "quick");
  EXPECT_NEAR(replaced[0].difference_ns.estimate, 300, 30);
  auto const added = causes_between({{"main", 300}}, {{"main", 300}, {"main;log", 100}});
  ASSERT_THAT(functions_of(added), ElementsAre("log"));
  EXPECT_EQ(added[0].code, CodeChange::added);
  EXPECT_EQ(added[0].caller, "main");
  EXPECT_EQ(causes_between({{"main", 300}, {"main;log", 100}}, {{"main", 300}}).at(0).code,
            CodeChange::removed);
}

TEST(Causes, AProfileCountsARecursiveFunctionOnce) {
  SampledRounds const sampled{{{"main"}, {"walk"}}, {{{{{0, 1, 1}, 0.75}, {{0}, 0.25}}, 100}}};
  auto const profile = make_profile(sampled, 200);
  EXPECT_EQ(profile.functions[0].name, "walk");
  EXPECT_DOUBLE_EQ(profile.functions[0].total_ns, 150);
  EXPECT_DOUBLE_EQ(profile.functions[1].self_ns, 50);
  EXPECT_DOUBLE_EQ(profile.functions[1].total_ns, 200);
}

}  // namespace
}  // namespace benchdock::host
