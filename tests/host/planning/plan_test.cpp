// Tests how a manifest's entries expand into instances, ids and groups.
#include <gmock/gmock.h>

#include "host/planning/made_up_plugins.hpp"
#include "model/matching.hpp"

namespace benchdock::host {
namespace {

using testing::ElementsAre;

std::vector<std::string> ids_of(std::string const& entries, Selection const& selection = {}) {
  std::vector<std::string> ids;
  for (auto const& group : plan_of("benchmarks: [" + entries + "]", selection).groups) {
    for (auto const& member : group.members)
      ids.push_back(member.id.substr(member.id.find("/size") + 1));
  }
  return ids;
}

std::vector<std::string> swept(std::string const& param, std::string const& values) {
  std::vector<std::string> texts;
  auto const others = param == "size" ? "" : ", size: 1";
  for (auto const& group :
       plan_of("benchmarks: {case: demo/scale, params: {" + param + ": " + values + others + "}}")
           .groups) {
    texts.push_back(to_text(*find_named(group.members[0].params, param)));
  }
  return texts;
}

TEST(Plan, ParametersKeepTheirDeclaredOrderAndValues) {
  EXPECT_THAT(ids_of("{case: demo/sort, params: {how: heap}}"),
              ElementsAre("size:10/how:heap", "size:20/how:heap"));
}

TEST(Plan, RangesIncludeBothEnds) {
  EXPECT_THAT(swept("size", "{from: 128, to: 16384, times: 8}"),
              ElementsAre("128", "1024", "8192", "16384"));
  EXPECT_THAT(swept("size", "[{from: 7, to: 1, step: -3}, 4, 9]"), ElementsAre("7", "4", "1", "9"));
  EXPECT_THAT(swept("by", "{from: -0.3, to: 0.1, step: 0.1}"),
              ElementsAre("-0.3", "-0.2", "-0.1", "0", "0.1"));
  EXPECT_THAT(swept("by", "{from: 1e-3, to: 1, times: 10}"),
              ElementsAre("0.001", "0.01", "0.1", "1"));
}

TEST(Plan, TextStaysTextAndIsEncodedInIds) {
  EXPECT_THAT(swept("note", "[no, 010, null, ~, 1e6]"),
              ElementsAre("no", "010", "null", "~", "1e6"));
  EXPECT_THAT(ids_of("{case: demo/scale, params: {size: 1, by: inf, note: 'a/b:c@d%e* f'}}"),
              ElementsAre("size:1/by:inf/note:a%2Fb%3Ac%40d%25e%2A%20f"));
}

TEST(Plan, PointsMoveTogetherAndExcludeTakesCombinationsOut) {
  EXPECT_THAT(ids_of("{case: demo/scale, points: [{size: 1, by: 2}, {size: 3, by: 4}]}"),
              ElementsAre("size:1/by:2/note:a", "size:3/by:4/note:a"));
  EXPECT_THAT(ids_of("{case: demo/sort, exclude: [{size: 1e1, how: heap}]}"),
              ElementsAre("size:10/how:quick", "size:20/how:quick", "size:20/how:heap"));
}

TEST(Plan, AnInstanceRunsOnceForEachDistinctSettings) {
  std::string const one = "{case: demo/sort, params: {size: 1, how: heap}";
  EXPECT_THAT(ids_of(one + "}, " + one + ", settings: {time: 1000ms}}"),
              ElementsAre("size:1/how:heap"));
  EXPECT_THAT(ids_of(one + ", settings: {threads: 1, seed: 5}}, " + one +
                     ", settings: {threads: 2, seed: 5}}"),
              ElementsAre("size:1/how:heap@threads:1", "size:1/how:heap@threads:2"));
}

TEST(Plan, SettingsThatOnlyJudgeMakeNoSecondInstanceAndTheLaterEntryWins) {
  auto const plan = plan_of(R"(benchmarks:
    - {case: demo/*, params: {size: 1}, settings: {threshold: 2%}, metrics: p99}
    - {case: demo/scale, params: {size: 1}, settings: {threshold: 9%, fail_on: none}}
    - {case: demo/sort, params: {size: 1, how: heap}, settings: {fail_on: none}})");
  ASSERT_EQ(plan.groups.size(), 2);
  auto const& variants = plan.groups[0].members;
  ASSERT_EQ(variants.size(), 2);
  EXPECT_FALSE(variants[0].settings->fail_on.empty());
  EXPECT_TRUE(variants[1].settings->fail_on.empty());
  EXPECT_EQ(plan.groups[1].name, "demo/scale/size:1/by:0.5/note:a");
  EXPECT_THAT(changed_settings(*plan.groups[1].settings),
              ElementsAre(testing::Pair("threshold", "9%"), testing::Pair("metrics", "p99"),
                          testing::Pair("fail_on", "none")));
}

TEST(Plan, LaterRulesOfTheGateWinKeyByKeyAndSelectNothing) {
  auto const plan = plan_of(R"(
    benchmarks: demo/scale
    gate:
      - {case: '*', advisory: true, threshold: 3%}
      - {case: '*/size:20/*', advisory: false, max_hidden: 50%}
      - {case: other, threshold: 9%})");
  ASSERT_EQ(plan.groups.size(), 2);
  using testing::Pair;
  EXPECT_THAT(changed_settings(*plan.groups[0].settings),
              ElementsAre(Pair("threshold", "3%"), Pair("fail_on", "none")));
  EXPECT_THAT(changed_settings(*plan.groups[1].settings),
              ElementsAre(Pair("threshold", "3%"), Pair("max_hidden", "50%")));
}

TEST(Plan, AMistakeInARuleOfTheGateIsNamed) {
  for (auto const& [rule, message] : {std::pair{"{advisory: true}", "has no \"case\""},
                                      {"{case: a}", "says nothing"},
                                      {"{case: a, time: 1s}", "\"time\""},
                                      {"{case: a/b, was: c}", "of the same form"},
                                      {"{case: a/b/n:1, was: a/c}", "no parameters"}})
    EXPECT_THAT(error_of(std::string("gate: ") + rule), testing::HasSubstr(message));
}

TEST(Plan, ARenameMayHaveAWildcardOrBeOfAPlugin) {
  std::vector<GateRule> const rules{{.pattern = flag_value("", "new"), .was = "old"},
                                    {.pattern = flag_value("", "old/Get*s"), .was = "old/BM_*"},
                                    {.pattern = flag_value("", "old"), .was = "new"}};
  EXPECT_EQ(
      find_renames(rules, {"new/GetKeys", "new/Put", "new/Added"},
                   [](auto const& name) { return name == "old/BM_Key" || name == "old/Put"; }),
      (Renames{{"old/BM_Key", "new/GetKeys"}, {"old/Put", "new/Put"}}));
}

TEST(Plan, FlagsNarrowAndOverrideTheManifest) {
  Selection const selection{.filters = {"demo/*"},
                            .excludes = {"*quick"},
                            .sets = {{flag_value("--set", "size"), flag_list("--set", "4Ki, 7")}}};
  EXPECT_THAT(ids_of("{case: '*/sort', params: {size: 3}}", selection),
              ElementsAre("size:4096/how:heap", "size:7/how:heap"));
}

TEST(Plan, CompareRanksAlongAnotherParameter) {
  auto const plan = plan_of("benchmarks: {case: demo/sort, compare: size, baseline: 20}");
  ASSERT_EQ(plan.groups.size(), 2);
  EXPECT_EQ(plan.groups[1].name, "demo/sort/how:heap");
  EXPECT_EQ(plan.groups[1].baseline, 1);
  EXPECT_EQ(plan.comparisons, 2);
}

TEST(Sides, AreMatchedWhateverTheOrderAndAtANewParametersFirstValue) {
  Params const old{{"a", 1L}, {"b", 2L}};
  Params const first{{"b", 2L}, {"new", "x"}, {"a", 1L}};
  Params const second{{"b", 2L}, {"new", "y"}, {"a", 1L}};
  EXPECT_THAT(match_sides({{{"p/c", &old}}, {{"p/c", &first}, {"p/c", &second}}}),
              ElementsAre(Match{0, 0}, Match{std::nullopt, 1}));
}

}  // namespace
}  // namespace benchdock::host
