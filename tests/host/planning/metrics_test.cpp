// Tests how a manifest declares metrics, limits them, and ranks along several parameters.
#include <gmock/gmock.h>

#include "host/planning/made_up_plugins.hpp"
#include "model/metric_rules.hpp"

namespace benchdock::host {
namespace {

TEST(MetricRules, AnEntryChangesOnlyWhatItMentionsAndTheTextReadsBack) {
  auto const settings = plan_of(R"(
      metrics:
        time: 3%
        peak_memory: 10%
        allocations: 0
        cpu_time:
        'a, b': {better: higher, unit: B/s}
      benchmarks: {case: demo/sort, metrics: {'a, b': 2%, peak_memory: none}})")
                            .groups[0]
                            .settings;
  EXPECT_EQ(settings->threshold, 0.03);
  auto const text = metric_rules_text(*settings);
  EXPECT_EQ(text, R"("a, b=2%:higher:unit=B/s",allocations=0%,cpu_time,peak_memory=none)");
  Settings again;
  read_metric_rules(flag_value("--metric", text), again);
  EXPECT_EQ(metric_rules_text(again), text);
}

TEST(MetricRules, MistakesNameTheirPlace) {
  for (auto const& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"metrics: {peak_memory: 0.1}", "1:54: expected a percentage"},
           {"metrics: {hits: hgher}", "or lower, higher or none"},
           {"metrics: {hits: {beter: lower}}", "did you mean \"better\""},
           {"metrics: {time: none}", "always gets a verdict"},
           {"metrics: {p99: {unit: ms}}", "a unit of its own"},
           {"expect: {peak_heap: {max: 2ms}}", "expected a size"},
           {"expect: {peak_heap: {max: 2M}}", "1000s or in 1024s"},
           {"expect: {p99: {max: 20}}", "expected a time"},
           {"expect: {allocations: 0}", "such as {max: 10}"},
           {"expect: {hits: {most: 1}}", "most"},
           {"tradeoff: [time]", "two metrics or more"},
           {"tradeoff: [time, time]", "named twice"},
           {"compare: [size, hwo]", "did you mean \"how\""},
           {"compare: [size, how], baseline: heap", "a value for each ranked parameter"},
           {"compare: [size, how], baseline: {size: 7, how: heap}", "not among"}})
    EXPECT_THAT(error_of("benchmarks: {case: demo/sort, " + text + "}"),
                testing::HasSubstr(message))
        << text;
  EXPECT_THAT(error_of("benchmarks: {case: demo/scale, tradeoff: [time, p99]}"),
              testing::HasSubstr("no variants to rank"));
}

TEST(MetricRules, AnEntryThatOnlyStopsFailingOnWorseMakesNoSecondInstance) {
  auto const plan = plan_of(
      R"(benchmarks: [demo/sort, {case: demo/sort, settings: {fail_on: [failed, slower, removed]}}])");
  ASSERT_EQ(plan.groups.size(), 2);
  EXPECT_FALSE(plan.groups[0].settings->fail_on.contains(Verdict::worse));
}

TEST(RankingSeveral, TheirCombinationsAreOneGroupWithOneBaseline) {
  auto const plan = plan_of(R"(benchmarks: {case: demo/sort, compare: [how, size],
                                             baseline: {size: 20, how: quick}, expect: {min_speedup: 2}})");
  ASSERT_EQ(plan.groups.size(), 1);
  auto const& group = plan.groups[0];
  EXPECT_EQ(group.name, "demo/sort");
  EXPECT_EQ(group.variants, "size/how");
  EXPECT_EQ(group.members.at(group.baseline.value()).id, "demo/sort/size:20/how:quick");
  EXPECT_EQ(group.members[1].expect.min_speedups,
            (Named<double>{{"demo/sort/size:20/how:quick", 2}}));
}

}  // namespace
}  // namespace benchdock::host
