// A metric's way through the gate, `expect`, trade-offs, saved files, shards and the reports.
#include "host/end_to_end/metered.hpp"
#include "host/end_to_end/repository.hpp"

namespace {

using testing::ContainsRegex;

class Metrics : public MeteredTest {
 protected:
  static Words figures(std::string const& before, std::string const& after,
                       std::string const& better = "lower") {
    return comparing("figure") +
           Words{"--set", "old=" + before, "--set", "new=" + after, "--set", "better=" + better};
  }

  Json run_manifest(std::string const& text, int code, Words const& more = {}) const {
    write("m.yaml", text);
    return measure(Words{"run", "m.yaml", "--plugin", build_of("old")} + more, code);
  }
};

TEST_F(Metrics, ADeclaredMetricFailsTheGateWhileTheTimeIsTheSame) {
  auto const results = measure(figures("4", "2", "higher") + Words{"--out", "r.json"}, 3);
  ASSERT_EQ(results["comparisons"].size(), 1);
  EXPECT_EQ(results["comparisons"][0]["verdict"], "same");
  EXPECT_EQ(results["comparisons"][0]["metrics"]["figure"], Json::parse(R"({
      "baseline": 4, "candidate": 2, "unit": "", "verdict": "worse", "threshold": 0.01,
      "ratio": {"estimate": 0.5, "low": 0.5, "high": 0.5}})"));
  EXPECT_EQ(results["results"][1]["counters"]["figure"], 2);
  auto const report = [&](char const* format) {
    return benchdock({"report", "r.json", "--format", format}).out;
  };
  EXPECT_THAT(report("table"), AllOf(ContainsRegex("figure +4 +2 +2.00x worse"),
                                     HasSubstr("1 same in time; metrics: 1 worse")));
  EXPECT_THAT(report("markdown"),
              AllOf(HasSubstr("Changed or unsure (1)"), HasSubstr("**2.00x worse**")));
  EXPECT_THAT(report("junit"), HasSubstr("<failure message=\"figure: 4 -&gt; 2, 2.00x worse"));
  EXPECT_THAT(report("csv"),
              AllOf(HasSubstr(",metric.figure.verdict\n"), HasSubstr(",0.5,worse\n")));
  measure(figures("4", "2", "higher") + Words{"--metric", "figure=150%"}, 0);
  measure(figures("4", "2", "higher") + Words{"--metric", "figure=none"}, 0);
  measure(figures("4", "2", "higher") + Words{"--fail-on", "failed,slower"}, 0);
  measure(figures("4", "2", "lower") + Words{"--fail-on", "+better"}, 3);
}

TEST_F(Metrics, AnyValueGetsAVerdictOrAMessage) {
  for (auto const& [before, after, better, verdict, message] :
       std::vector<std::array<char const*, 5>>{
           {"0", "0", "lower", "same", ""},
           {"0", "0.001", "lower", "worse", ""},
           {"0", "3", "higher", "better", ""},
           {"3", "0", "lower", "better", ""},
           {"-10", "-20", "lower", "better", ""},
           {"-10", "-20", "higher", "worse", ""},
           {"-1000", "-1001", "higher", "same", ""},
           {"-1", "1", "lower", "worse", ""},
           {"1e-200", "2e-200", "lower", "worse", ""},
           {"1e-200", "1e200", "lower", "worse", ""},
           {"40", "inf", "higher", "better", ""},
           {"inf", "40", "higher", "worse", ""},
           {"inf", "inf", "higher", "same", ""},
           {"1", "nan", "higher", "worse", "no longer a number"},
           {"nan", "1", "lower", "unsure", "not a number on the baseline"},
           {"none", "1", "lower", "added", "the baseline does not report it"},
           {"1", "none", "lower", "removed", "only the baseline reports it"},
           {"1ms", "1000us", "lower", "unsure", "its unit has changed from ms to us"}}) {
    SCOPED_TRACE(std::string(before) + " to " + after + ", " + better);
    bool const fails = verdict == std::string("worse") || verdict == std::string("removed");
    auto const metric = metrics_after(figures(before, after, better), fails ? 3 : 0)["figure"];
    EXPECT_EQ(metric["verdict"], verdict);
    EXPECT_THAT(metric.value("message", ""), HasSubstr(message));
  }
}

TEST_F(Metrics, ValuesAreScaledAndSurviveTheFile) {
  auto const row = [&](char const* before, char const* after) {
    measure(figures(before, after) + Words{"--out", "r.json", "--metric", "figure=0%"}, 3);
    return benchdock({"report", "r.json"}).out;
  };
  EXPECT_THAT(row("2048KiB", "3072KiB"), ContainsRegex("2.00 MiB +3.00 MiB +1.50x worse"));
  EXPECT_THAT(row("0.5ms", "inf"), ContainsRegex("500 us +inf +worse"));
  EXPECT_THAT(row("1000000", "1000001"), ContainsRegex("1000000 +1000001 +1.000x worse"));
}

TEST_F(Metrics, ANoisyMetricHasAnIntervalAndMustRuleOutALargeLoss) {
  auto const metric = metrics_after(figures("100", "150") + Words{"--set", "noise=5"}, 3)["figure"];
  EXPECT_LT(metric["ratio"]["low"], metric["ratio"]["high"]);
  EXPECT_NEAR(metric["ratio"]["estimate"], 1.5, 0.15);
  EXPECT_EQ(metrics_after(figures("0", "100") + Words{"--set", "noise=1"}, 3)["figure"]["verdict"],
            "worse");
}

TEST_F(Metrics, ACounterIsShownIfItChangesAndJudgedOnceItIsDeclared) {
  auto const shown = measure(figures("100", "50", "unsaid"), 0)["comparisons"][0];
  EXPECT_FALSE(shown.contains("metrics"));
  EXPECT_EQ(shown["other_changes"]["figure"]["candidate"], 50);
  EXPECT_FALSE(
      measure(figures("100", "95", "unsaid"), 0)["comparisons"][0].contains("other_changes"));
  auto const declared = [&](char const* rule, int code) {
    return metrics_after(figures("100", "50", "unsaid") + Words{"--metric", rule}, code)["figure"];
  };
  EXPECT_EQ(declared("figure=lower", 0)["verdict"], "better");
  EXPECT_EQ(declared("figure=5%:higher", 3)["verdict"], "worse");
  EXPECT_THAT(message_of(declared("figure", 3)), HasSubstr("lower or higher"));
}

TEST_F(Metrics, ACaseCannotTakeTheNameOfABuiltInMetric) {
  Words const named{"--set", "name=allocations"};
  EXPECT_THAT(message_of(measure(figures("1", "2") + named, 1)["results"][1]),
              HasSubstr("is built in"));
  EXPECT_EQ(metrics_after(figures("1", "2", "unsaid") + named +
                              Words{"--metric", "counter.allocations=lower"},
                          3)["counter.allocations"]["candidate"],
            2);
}

TEST_F(Metrics, AMistypedNameDoesNotPass) {
  write("m.yaml", "metrics: {peak_memroy: 5%}\nbenchmarks: [metered/figure]");
  Words const words{"compare", build_of("old"), build_of("new"), "--manifest",
                    "m.yaml",  "--time",        "10ms"};
  EXPECT_THAT(benchdock(words, 1).err, HasSubstr("did you mean \"peak_memory\""));
  EXPECT_THAT(benchdock(words + Words{"--filter", "*/figure"}, 0).err,
              HasSubstr("no instance has"));
}

TEST_F(Metrics, SavedFilesAreComparedByTheMetricsThatTheyDeclared) {
  for (std::string const side : {"old", "new"})
    measure({"run", "--plugin", build_of(side), "--filter", "metered/figure", "--set", "old=100",
             "--set", "new=103", "--out", side + ".json"});
  EXPECT_EQ(metrics_after({"compare", "old.json", "new.json"}, 3)["figure"]["verdict"], "worse");
  measure({"compare", "old.json", "new.json", "--metric", "figure=5%"}, 0);
  EXPECT_THAT(
      message_of(metrics_after({"compare", "old.json", "old.json", "--metric", "p99"}, 0)["p99"]),
      HasSubstr("saved without it"));
}

TEST_F(Metrics, ShardsResumingJobsAndABudgetKeepTheVerdicts) {
  auto const words = figures("1", "1, 2");
  benchdock(words +
            Words{"--time", "10ms", "--shard", "1/2", "--out", "1.json", "--fail-on", "none"});
  benchdock(words +
            Words{"--time", "10ms", "--shard", "2/2", "--out", "2.json", "--fail-on", "none"});
  EXPECT_THAT(benchdock({"merge", "1.json", "2.json", "--out", "all.json"}).err,
              HasSubstr("metrics: 1 worse, 1 same"));
  measure(words + Words{"--jobs", "2", "--budget", "5min", "--out", "r.json"}, 3);
  measure(words + Words{"--resume", "--out", "r.json"}, 3);
  benchdock(words + Words{"--time", "10ms", "--resume", "--out", "r.json", "--metric", "cpu_time"},
            2);
}

TEST_F(Metrics, ExpectTakesLimitsInAnyUnit) {
  auto const results = run_manifest(R"(benchmarks:
      - case: metered/figure
        params: {old: 2048KiB}
        expect: {figure: {min: 2MB, max: 2047}, time: {max: 2us}, figur: {max: 1}, peak_memory: {max: 1KiB}})",
                                    3);
  Words outcomes;
  for (auto const& one : results["results"][0]["expectations"])
    outcomes.push_back(one["met"].get<bool>() ? "met" : message_of(one));
  EXPECT_THAT(outcomes, ElementsAre("met", "expected at most 2.00 MiB, found 2.00 MiB", "met",
                                    HasSubstr("did you mean \"figure\""),
                                    HasSubstr("at most 1.00 KiB, found")));
}

constexpr char const* tradeoff_manifest = R"(benchmarks:
    - {case: metered/pack, compare: [codec, level], tradeoff: [time, ratio], params: {size: [1, 2]}})";

Words on_the_front(Json const& results) {
  Words ids;
  for (auto const& result : results["results"]) {
    if (result.at("pareto") && result["params"]["size"] == 1)
      ids.push_back(result["id"].get<std::string>().substr(20));
  }
  return ids;
}

TEST_F(Metrics, ATradeOffFindsTheFrontAmongSeveralParameters) {
  auto const results = run_manifest(tradeoff_manifest, 0, {"--out", "r.json"});
  EXPECT_THAT(on_the_front(results), ElementsAre("codec:a/level:1", "codec:b/level:2"));
  auto const& last = result_of(results, "metered/pack/size:1/codec:b/level:2");
  EXPECT_EQ(last["group"], "metered/pack/size:1");
  EXPECT_EQ(last["rank"], 3);
  EXPECT_EQ(results["leaderboard"][1]["variant"], "codec:b/level:1");
  EXPECT_THAT(benchdock({"report", "r.json"}).out,
              AllOf(ContainsRegex("front +against codec:a/level:1"),
                    ContainsRegex("3 +yes +2.00x slower")));
}

TEST_F(Metrics, AVariantThatIsWrongElsewherePushesNoneOffTheFront) {
  EXPECT_THAT(on_the_front(run_manifest(tradeoff_manifest, 1, {"--set", "size=1, 13"})),
              ElementsAre("codec:a/level:1", "codec:a/level:2"));
}

class MetricHistory : public RepositoryTest {
 protected:
  std::string commit_suite(int size, int time = 1000, int unused = 1) const {
    edit("benchdock.yaml", "plugins: [suite.c]\n");
    edit("suite.c", "#define SIZE " + std::to_string(size) + "\n#define TIME " +
                        std::to_string(time) + "\nstatic char const unused[" +
                        std::to_string(unused) +
                        R"(] = {1};
__attribute__((used)) static char const* never_called(void) { return unused; }
#include <benchdock/abi.h>
BENCHDOCK_PLUGIN_NOTE("suite", "1");
static bd_host const* host;
static bd_status run(void* user, bd_state* state) {
  for (int64_t count; (count = host->next_slice(state)) != 0;)
    host->report_time(state, BD_CLOCK_MANUAL, (double)TIME * count, count);
  return host->set_metric(state, "size", SIZE, BD_BETTER_LOWER, "B");
}
bd_status benchdock_plugin_entry(bd_host const* table, bd_plugin* plugin) {
  host = table;
  return host->add_case(plugin, &(bd_case){.size = sizeof(bd_case), .name = "pack", .run = run});
})");
    return commit();
  }
};

TEST_F(MetricHistory, BisectNamesTheCommitOfEachMetric) {
  auto const first = commit_suite(0);
  commit_suite(0);
  auto const larger = commit_suite(500);
  commit_suite(500);
  auto const slower = commit_suite(500, 2000);
  auto const smaller = commit_suite(250, 2000);
  auto const results =
      results_of({"bisect", first, "HEAD", "--layouts", "1", "--out", "../r.json"});
  Words steps;
  for (auto const& step : results["steps"])
    steps.push_back(step["metric"].get<std::string>() + " " + step["verdict"].get<std::string>() +
                    " " + step["commit"].get<std::string>());
  EXPECT_THAT(steps, ElementsAre("time slower " + slower, "size worse " + larger,
                                 "size better " + smaller));
  EXPECT_THAT(benchdock({"report", "r.json"}).out,
              AllOf(HasSubstr("size: 0 B -> 500 B, worse"),
                    HasSubstr("size: 500 B -> 250 B, 2.00x better")));
}

TEST_F(MetricHistory, BisectFollowsAnInstanceThatWasAddedOnTheWay) {
  commit_suite(1);
  execute({"sed", "-i", "s/\"pack\"/\"older\"/", top + "/suite.c"});
  auto const first = commit();
  commit_suite(100);
  auto const larger = commit_suite(200);
  commit_suite(200);
  auto const steps = results_of({"bisect", first, "HEAD", "--layouts", "1"})["steps"];
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0]["commit"], larger);
}

TEST_F(MetricHistory, ADeclaredCounterIsKnownEvenIfNothingIsMeasured) {
  commit_suite(1);
  EXPECT_THAT(here({"compare", "HEAD", "--metric", "size=5%"}, 0).out,
              testing::EndsWith("\n1 unchanged\n"));
}

TEST_F(MetricHistory, AFileGrowsEvenIfNoChangeReachesItsInstances) {
  commit_suite(1);
  commit_suite(1, 1000, 100'001);
  auto const comparison =
      results_of({"compare", "HEAD~1", "--metric", "file_size"}, 3)["comparisons"][0];
  EXPECT_EQ(comparison["verdict"], "unchanged") << comparison;
  auto const& size = comparison["metrics"]["file_size"];
  EXPECT_NEAR(size["candidate"].get<double>() - size["baseline"].get<double>(), 100'000, 64);
  EXPECT_THAT(here({"compare", "HEAD~1", "--metric", "file_size"}, 3).out,
              ContainsRegex("file_size .* worse"));
  EXPECT_THAT(here({"compare", "HEAD", "--metric", "file_size=0%"}, 0).out,
              HasSubstr("1 instance unchanged"));
}

}  // namespace
