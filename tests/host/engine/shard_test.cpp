// Tests cutting a plan into shards, and merging the shards' results.
#include "planning/shard.hpp"

#include <gmock/gmock.h>

#include "store/merge.hpp"

namespace benchdock::host {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Returns a plan with that many groups, of two members each.
Plan plan_with_groups(int groups) {
  std::vector<Group> all;
  for (int n = 0; n < groups; ++n) {
    auto const name = "a/b/n:" + std::to_string(n);
    all.push_back({.name = name,
                   .members = {{.id = name + "/way:x"}, {.id = name + "/way:y"}},
                   .settings = std::make_shared<Settings>()});
  }
  return seal_plan(std::move(all));
}

Part run_shard(Plan const& plan, Shard shard, Results const& earlier = {}) {
  auto const name = std::to_string(shard.index);
  Results results{.complete = true, .plan = plan.digest, .groups = plan.positions, .shard = shard};
  results.context = {.host = "node" + name, .plugins = {{.name = "a", .build_id = "01"}}};
  for (auto const& group : take_shard(plan, shard, earlier).groups) {
    for (auto const& member : group.members) {
      results.results.push_back({.id = member.id, .position = group.position, .wall_seconds = 1});
    }
    results.comparisons.push_back({group.members[0].id, group.members[1].id});
  }
  return {name + ".json", results};
}

std::vector<Part> run_shards(Plan const& plan, std::int64_t count) {
  std::vector<Part> parts;
  for (auto index = count; index > 0; --index) parts.push_back(run_shard(plan, {index, count}));
  return parts;
}

TEST(Shards, CoverThePlanOnceAndMergeInItsOrderForAnyCount) {
  auto const plan = plan_with_groups(7);
  for (int const count : {1, 2, 3, 7, 10}) {
    auto const parts = run_shards(plan, count);
    for (auto const& part : parts) EXPECT_LE(part.results.comparisons.size(), (6 + count) / count);
    auto const [whole, errors] = merge_shards(parts);
    EXPECT_TRUE(whole.complete) << count;
    ASSERT_EQ(whole.results.size(), 14);
    for (std::size_t i = 0; i < 14; ++i) {
      EXPECT_EQ(whole.results[i].id, plan.groups[i / 2].members[i % 2].id);
      EXPECT_EQ(whole.comparisons.at(i / 2).baseline, plan.groups[i / 2].members[0].id);
      EXPECT_EQ(whole.machines.at(*whole.results[i].machine).host,
                "node" + std::to_string(i / 2 % count + 1));
    }
  }
}

TEST(Shards, AreBalancedByEarlierTimes) {
  auto const plan = plan_with_groups(6);
  auto earlier = run_shard(plan, {1, 1}).results;
  earlier.results[8].wall_seconds = 9;
  earlier.results.resize(10);  // The last group is new.
  EXPECT_THAT(take_shard(plan, {1, 2}, earlier).groups,
              ElementsAre(testing::Field(&Group::position, 4)));
  EXPECT_EQ(take_shard(plan, {2, 2}, earlier).groups.size(), 5);
}

TEST(Shards, AreNamedFromOne) {
  EXPECT_EQ(parse_shard("3/12").index, 3);
  for (auto const* text :
       {"0/2", "3/2", "1", "1/", "/2", "-1/2", "1/2/3", "a/b", "1/2x", "1/9999999"}) {
    EXPECT_THROW(parse_shard(text), InputError) << text;
  }
}

TEST(Merge, NamesWhatIsMissingOrUnfinished) {
  auto parts = run_shards(plan_with_groups(6), 6);
  parts.erase(parts.begin() + 1, parts.begin() + 4);
  parts.pop_back();
  parts[0].results.complete = false;
  auto const [whole, errors] = merge_shards(parts);
  EXPECT_THAT(errors,
              ElementsAre("shard 6/6 is unfinished: 6.json", "shards 1,3-5 of 6 are missing"));
  EXPECT_FALSE(whole.complete);
  EXPECT_EQ(whole.results.size(), 4);
}

TEST(Merge, NamesARepeatAndCountsItOnce) {
  auto parts = run_shards(plan_with_groups(2), 2);
  parts.push_back({"copy.json", parts[0].results});
  auto const [whole, errors] = merge_shards(parts);
  EXPECT_THAT(errors, ElementsAre(HasSubstr("shard 2/2 is repeated: copy.json")));
  EXPECT_EQ(whole.results.size(), 4);
}

TEST(Merge, BlamesTheOddOneOutEvenIfItIsFirst) {
  auto parts = run_shards(plan_with_groups(3), 3);
  auto other_plan = parts;
  other_plan[0] = run_shard(plan_with_groups(4), {3, 3});
  EXPECT_THAT(merge_shards(other_plan).errors,
              ElementsAre(HasSubstr("3.json is from another plan"), "shard 3/3 is missing"));
  parts[0].results.context.plugins[0].build_id = "02";
  EXPECT_THAT(merge_shards(parts).errors,
              ElementsAre(HasSubstr("3.json is from another build"), "shard 3/3 is missing"));
}

TEST(Merge, CountsAPluginsOwnLibrariesAsPartOfItsBuild) {
  for (auto const* path : {"/usr/lib/libz.so", "/home/me/libmine.so"}) {
    auto parts = run_shards(plan_with_groups(2), 2);
    for (auto& part : parts) part.results.context.plugins[0].libraries = {{path, part.source}};
    EXPECT_EQ(merge_shards(parts).results.complete, path[1] == 'u');
  }
}

TEST(Merge, NoticesShardsThatWereCutDifferently) {
  auto const plan = plan_with_groups(4);
  auto earlier = run_shard(plan, {1, 1}).results;
  earlier.results[0].wall_seconds = 99;
  auto const [whole, errors] =
      merge_shards({run_shard(plan, {1, 2}), run_shard(plan, {2, 2}, earlier)});
  EXPECT_THAT(errors, ElementsAre(HasSubstr("the same --balance")));
  EXPECT_EQ(whole.results.size(), 8);
  EXPECT_EQ(whole.comparisons.size(), 4);
}

}  // namespace
}  // namespace benchdock::host
