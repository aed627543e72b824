// Tests what is learnt from the sizes of a few inputs.
#include "worker/judge/size_rules.hpp"

#include <gtest/gtest.h>

namespace {

using benchdock::host::Size;
using benchdock::host::SizeRules;

constexpr Size first_length{Size::Kind::length, 0};
constexpr Size second_length{Size::Kind::length, 1};
constexpr Size greatest_of_second{Size::Kind::greatest, 1};

/// Learns from pairs of the first length and another size.
struct PairRules {
  PairRules(Size of, std::vector<std::pair<int, int>> const& pairs) : other(of) {
    for (auto const& [a, b] : pairs) rules.learn_from({{first_length, a}, {other, b}});
  }

  bool allow(int a, int b) const { return rules.keeps_relations({{first_length, a}, {other, b}}); }

  Size other;
  SizeRules rules;
};

TEST(SizeRules, UnrelatedLengthsAreFree) {
  EXPECT_TRUE(PairRules(second_length, {{3, 7}, {20, 3}}).allow(1, 100));
}

TEST(SizeRules, AMaskKeepsItsWordForEachBlock) {
  PairRules const mask(second_length, {{1, 1}, {33, 2}, {200, 7}});
  EXPECT_TRUE(mask.allow(193, 7));
  EXPECT_FALSE(mask.allow(192, 7));
}

TEST(SizeRules, IndicesStayBelowTheirTable) {
  PairRules const indices(greatest_of_second, {{5, 4}, {100, 71}});
  EXPECT_TRUE(indices.allow(72, 71));
  EXPECT_FALSE(indices.allow(71, 71));
  EXPECT_FALSE(indices.rules.holds_offsets(1));
  EXPECT_TRUE(PairRules(greatest_of_second, {{5, 5}, {100, 100}}).rules.holds_offsets(1));
}

TEST(SizeRules, RunsStillAddUpToTheirLength) {
  PairRules const runs({Size::Kind::sum, 1}, {{5, 5}, {100, 100}});
  EXPECT_TRUE(runs.allow(7, 7));
  EXPECT_FALSE(runs.allow(7, 6));
}

TEST(SizeRules, GroupsStillDivideTheirLength) {
  PairRules const groups({Size::Kind::integer, 1}, {{6, 3}, {35, 5}, {2, 2}, {100, 1}});
  EXPECT_TRUE(groups.allow(35, 7));
  EXPECT_FALSE(groups.allow(35, 6));
}

TEST(SizeRules, ALengthKeepsToItsPattern) {
  PairRules const sizes(second_length, {{3, 2}, {7, 8}, {33, 64}});
  EXPECT_TRUE(sizes.rules.keeps_pattern(first_length, 9));
  EXPECT_FALSE(sizes.rules.keeps_pattern(first_length, 8));
  EXPECT_TRUE(sizes.rules.keeps_pattern(second_length, 16));
  EXPECT_FALSE(sizes.rules.keeps_pattern(second_length, 14));
}

}  // namespace
