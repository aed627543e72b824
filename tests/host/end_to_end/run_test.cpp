// Tests the `run` and `check` commands.
#include <sched.h>

#include "common.hpp"

namespace {

using Measuring = ProductTest;

TEST_F(Measuring, TheSortingExampleIsCheckedAndRanked) {
  auto const table = benchdock({"run", "--plugin", test_plugin("sorting"), "--set", "size=100",
                                "--time", "10ms", "--out", "r.json"})
                         .out;
  EXPECT_THAT(table, AllOf(HasSubstr("against quick"), HasSubstr("3 ok"), Not(HasSubstr("\033"))));
  auto const results = Json::parse(read("r.json"));
  EXPECT_EQ(results["format"], "benchdock-results");
  EXPECT_EQ(results["complete"], true);
  EXPECT_EQ(results["context"]["plugins"].size(), 1);
  auto const& heap = result_of(results, "sorting/sort/size:100/algorithm:heap");
  EXPECT_EQ(heap["params"], Json({{"size", 100}, {"algorithm", "heap"}}));
  EXPECT_LT(heap["time_ns"]["low"], heap["time_ns"]["high"]);
  EXPECT_DOUBLE_EQ(heap["ns_per_item"], heap["time_ns"]["estimate"].get<double>() / 100);
  EXPECT_GE(heap["samples_ns"].size(), 5);
  EXPECT_GT(heap["peak_memory_bytes"], 0);
  EXPECT_FALSE(exists("r.json.journal"));
}

TEST_F(Measuring, TheFaultsExampleGivesEachStatusThatItNames) {
  auto const plugin = test_plugin("faults");
  auto const results =
      measure({"run", "--plugin", plugin, "--timeout", "3s", "--setup-timeout", "1min"}, 1);
  auto const cases =
      benchdock({"list", "cases", "--plugin", plugin, "--format", "json"}).json()["cases"];
  ASSERT_EQ(cases.size(), 10);
  for (auto const& listed : cases) {
    auto const& result = result_of(results, listed["name"]);
    EXPECT_EQ(result["status"], listed["doc"]) << result;
    EXPECT_EQ(result.contains("time_ns"), listed["doc"] == "ok");
  }
  EXPECT_TRUE(result_of(results, "faults/chatty")["counters"].at("not_a_number").is_null());
}

TEST_F(Measuring, VariantsAreRankedAgainstTheFirst) {
  auto const results = measure(
      running("clocked/ranked/size:1/*") + Words{"--set", "way=usual,fast,twin,slow,wrong,skips"},
      1);
  auto const of = [&](std::string const& way) {
    return result_of(results, "clocked/ranked/size:1/way:" + way);
  };
  EXPECT_EQ(of("fast")["rank"], 1);
  EXPECT_EQ(of("slow")["rank"], 4);
  EXPECT_EQ(of("slow")["group"], "clocked/ranked/size:1");
  EXPECT_EQ(of("slow")["tied_with_best"], false);
  EXPECT_EQ(of("slow")["clock"], "manual");
  EXPECT_FALSE(of("wrong").contains("rank"));
  Words verdicts;
  for (auto const& comparison : results["comparisons"]) verdicts.push_back(comparison["verdict"]);
  EXPECT_THAT(verdicts, ElementsAre("faster", "same", "slower", "failed"));
  EXPECT_NEAR(results["comparisons"][2]["ratio"]["estimate"], 2, 1e-6);
}

TEST_F(Measuring, TheNextVariantStandsInForABaselineWithNoTime) {
  auto const results =
      measure(running("clocked/ranked/size:1/*") + Words{"--set", "way=skips,slow,fast"});
  ASSERT_EQ(results["comparisons"].size(), 1);
  EXPECT_EQ(results["comparisons"][0]["baseline"], "clocked/ranked/size:1/way:slow");
}

TEST_F(Measuring, BaselineBestComparesAllWithTheWinner) {
  write("m.yaml", "benchmarks: [{case: clocked/ranked, params: {size: 1}, baseline: best}]");
  auto const results = measure({"run", "m.yaml", "--plugin", test_plugin("clocked")});
  ASSERT_EQ(results["comparisons"].size(), 2);
  for (auto const& comparison : results["comparisons"])
    EXPECT_EQ(comparison["baseline"], "clocked/ranked/size:1/way:fast");
}

TEST_F(Measuring, AMissedExpectationGivesThreeUnlessSomethingFailed) {
  auto const run_with = [&](std::string const& ways, std::string const& expect, int code) {
    write("m.yaml", "benchmarks: [{case: clocked/ranked, params: {size: 1, way: " + ways +
                        "}, expect: " + expect + "}]");
    measure({"run", "m.yaml", "--plugin", test_plugin("clocked")}, code);
  };
  run_with("[slow, fast]", "{min_speedup: 3.9}", 0);
  run_with("[slow, fast]", "{min_speedup: 4.1}", 3);
  run_with("slow", "{max_time: 41ns}", 0);
  run_with("slow", "{max_time: 39ns}", 3);
  run_with("[slow, wrong]", "{max_time: 39ns}", 1);
}

TEST_F(Measuring, FailOnMayLeaveFailuresOut) {
  measure(running("clocked/ranked") + Words{"--set", "way=wrong", "--fail-on", "slower"}, 0);
}

TEST_F(Measuring, EachOfTheWorkersDoesExactlyTheFixedCounts) {
  measure(running("clocked/counted") +
              Words{"--iterations", "1234", "--warmup", "56", "--processes", "7", "--time", "1us"},
          0, {"TRACE=trace"});
  EXPECT_EQ(std::ranges::count(lines_of(read("trace")), "1290"), 7) << read("trace");
}

TEST_F(Measuring, CheckRunsEachInstanceOnceAndGivesNoTime) {
  auto const results = measure(Words{"check"} + selecting("clocked/counted"), 0, {"TRACE=trace"});
  EXPECT_THAT(lines_of(read("trace")), ElementsAre("loaded", "loaded", "1"));
  EXPECT_FALSE(results["results"][0].contains("time_ns"));
}

TEST_F(Measuring, FlagsBeatTheEntryWhichBeatsTheManifest) {
  write("sub/m.yaml",
        "settings: {seed: 1, threads: 3, env: {TRACE: trace}}\nbenchmarks:\n"
        "- {case: clocked/echo, params: {flag: yes, text: no, file: data/é 1.bin}, settings: "
        "{seed: 2, threads: 4}}");
  auto const results = measure({"run", "sub/m.yaml", "--plugin", test_plugin("clocked"),
                                "--threads", "5", "--cpus", std::to_string(sched_getcpu())});
  EXPECT_EQ(results["results"][0]["counters"],
            Json({{"cpus", 1}, {"seed", 2}, {"threads", 5}, {"flag", 1}}));
  EXPECT_EQ(results["results"][0]["id"], "clocked/echo/flag:true/text:no/file:data%2Fé%201.bin");
  EXPECT_THAT(read("trace"), HasSubstr("no " + (folder() / "sub/data/é 1.bin").string()));
}

TEST_F(Measuring, InProcessGivesTimesWithoutIntervalsOrVerdicts) {
  auto const results =
      measure(running("clocked/ranked") + Words{"--in-process"}, 0, {"TRACE=trace"});
  EXPECT_EQ(std::ranges::count(lines_of(read("trace")), "loaded"), 1);
  EXPECT_NEAR(results["results"][0]["time_ns"]["estimate"], 20, 1e-6);
  EXPECT_TRUE(results["results"][0]["time_ns"]["low"].is_null());
  EXPECT_TRUE(results["comparisons"].empty());
  EXPECT_EQ(measure(running("faults/chatty") + Words{"--in-process"})["results"].size(), 1);
}

TEST_F(Measuring, WorkersThatDoNotFitTogetherTakeWholeTurnsAndSaySo) {
  auto const results =
      measure(running("clocked/large") + Words{"--memory", "390MiB", "--processes", "2"});
  EXPECT_THAT(results["results"][0]["warnings"].dump(), HasSubstr("whole workers take turns"));
  EXPECT_EQ(results["comparisons"][0]["verdict"], "slower");
}

}  // namespace
