// Real profiles and latencies. The differences are so large that no load on the machine can hide
// them.
#include "host/end_to_end/repository.hpp"

namespace {

class Explain : public RepositoryTest {
 protected:
  Json profiled(Words const& words, std::string const& time = "300ms") const {
    auto result = measure(words + Words{"--explain", "--time", time})["results"].at(0);
    EXPECT_TRUE(result.contains("profile")) << result;
    return result;
  }

  /// Returns the function of that name, or else one whose name contains it.
  static Json function_in(Json const& result, std::string const& name) {
    for (auto const& function : result["profile"]["functions"]) {
      if (function["function"] == name) return function;
    }
    for (auto const& function : result["profile"]["functions"]) {
      if (function["function"].get<std::string>().find(name) != std::string::npos) return function;
    }
    return {};
  }
};

TEST_F(Explain, OnlyTimedWorkCountsAndInlinedFunctionsHaveTheirLines) {
  // Most of this case's time is untimed, and gives no samples.
  auto const result = profiled(running("profiled/calls"), "1500ms");
  EXPECT_EQ(function_in(result, "untimed"), Json());
  for (char const* const name : {"steady", "varying", "spin"}) {
    auto const function = function_in(result, name);
    ASSERT_TRUE(function.is_object()) << name << result;
    EXPECT_THAT(function["file"], HasSubstr("profiled.cpp"));
    EXPECT_GT(function["line"], 0);
  }
  auto const folded = benchdock(running("profiled/calls") +
                                Words{"--explain", "--time", "1500ms", "--format", "folded"})
                          .out;
  EXPECT_THAT(folded, testing::ContainsRegex(
                          "profiled/calls;[^\n]*lambda in profiled.cpp;steady [0-9]+\n"));
}

TEST_F(Explain, AStackStartsAtTheBenchmark) {
  for (auto const& [name, glob, start] :
       {std::tuple{"google_program", "*/twice*_2", "_2;busy;work"},
        {"catch_program", "*.priced", "priced;[^;]*::operator[^;]*;work"}}) {
    auto const path = program().parent_path().parent_path() / "test_programs" / name;
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "needs " << name;
    EXPECT_THAT(
        benchdock({"run", path, "--filter", glob, "--processes=1", "--explain", "--format=folded"})
            .out,
        testing::ContainsRegex(start));
  }
}

TEST_F(Explain, AnotherThreadIsSeen) {
  EXPECT_TRUE(function_in(profiled(running("profiled/second_thread")), "helper").is_object());
}

TEST_F(Explain, SystemCallsAndLocksAreLeftUnharmed) {
  EXPECT_TRUE(function_in(profiled(running("profiled/system_calls")), "epoll_wait").is_object());
  auto const locks = profiled(running("profiled/locks"), "1s");
  EXPECT_TRUE(function_in(locks, "dlopen").is_object()) << locks;
}

TEST_F(Explain, ProgramsAndCommandsAreProfiledToo) {
  auto const google = program().parent_path().parent_path() / "test_programs/google_program";
  auto const result = profiled({"run", google, "--filter", "*/slow_fixture", "--processes", "1"});
  EXPECT_TRUE(function_in(result, "work").is_object());
  EXPECT_EQ(function_in(result, "sleep"), Json());
  EXPECT_TRUE(
      function_in(profiled({"exec", "--shell", "sleep 0.02; true"}), "nanosleep").is_object());
}

TEST_F(Explain, TheSlowedFunctionComesFirstAndAnUnchangedInstanceIsLeftAlone) {
  write("sides.yaml", "sides: {old: {}, new: {env: {EXTRA: 3000000}}}\n");
  // Under a sanitizer, workers start so slowly that less time would leave only a few dozen samples.
  benchdock(Words{"compare", "--manifest", "sides.yaml", "--explain", "--time", "2s", "--threshold",
                  "50%", "--out", "out.json", "--filter", "profiled/rare_cost"} +
                selecting("profiled/calls"),
            3);
  auto const comparisons = Json::parse(read("out.json"))["comparisons"];
  auto const calls = comparisons[0]["baseline"] == "profiled/calls" ? 0 : 1;
  EXPECT_FALSE(comparisons[1 - calls].contains("causes"));
  auto const& cause = comparisons[calls]["causes"].at(0);
  EXPECT_EQ(cause["function"], "varying");
  EXPECT_EQ(cause["code"], "same");
  EXPECT_GT(cause["difference_ns"]["low"], 0);
  for (char const* const format : {"table", "markdown"})
    EXPECT_THAT(benchdock({"report", "out.json", "--format", format}).out,
                testing::ContainsRegex("\\+[0-9.]+ .s \\[.*varying"));
}

TEST_F(Explain, BisectNamesTheCommitAndThenTheFunctionAndItsChangedCode) {
  edit("suite.c", R"(#include <benchdock/abi.h>
#include "cost.h"
BENCHDOCK_PLUGIN_NOTE("suite", "1");
static bd_host const* host;
__attribute__((noipa)) static void parse(void) { for (long i = 0; i < COST; ++i) __asm__ volatile(""); }
static bd_status run(void* user, bd_state* state) {
  for (int64_t count; (count = host->next_slice(state)) != 0;) while (count-- > 0) parse();
  return BD_OK;
}
bd_status benchdock_plugin_entry(bd_host const* table, bd_plugin* plugin) {
  host = table;
  bd_case const work = {.size = sizeof work, .name = "work", .run = run};
  return host->add_case(plugin, &work);
})");
  set_cost("1000");
  auto const first = commit();
  set_cost("30000");
  auto const culprit = commit();
  auto const steps = benchdock({"bisect", first, "HEAD", "--plugin", "suite.c", "--explain",
                                "--time", "300ms", "--format", "json"},
                               0, environment())
                         .json()["steps"];
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0]["commit"], culprit);
  auto const& cause = steps[0]["causes"].at(0);
  EXPECT_EQ(cause["function"], "parse");
  EXPECT_EQ(cause["file"], "suite.c");
  EXPECT_EQ(cause["line"], 5);
  EXPECT_EQ(cause["code"], "changed");
}

TEST_F(Explain, LatencyShowsARareCostAndSaysWhenABodyIsTooShort) {
  auto const results =
      measure(running("profiled/rare_cost") + Words{"--latency", "--iterations", "5000"});
  auto const& latency = result_of(results, "profiled/rare_cost")["latency"];
  EXPECT_NEAR(latency["median_ns"], 1e4, 200);
  EXPECT_NEAR(latency["p99_ns"], 9e6, 2e5);
  EXPECT_EQ(latency["worst_ns"], 9e6);
  EXPECT_EQ(latency["histogram"].size(), 2);
  auto const tiny =
      measure(running("profiled/tiny") + Words{"--latency", "--iterations", "1000000"});
  EXPECT_THAT(result_of(tiny, "profiled/tiny")["warnings"].dump(),
              HasSubstr("too short to time singly"));
  EXPECT_THAT(benchdock({"exec", "true", "--latency", "--time", "10ms", "--format", "csv"}).out,
              HasSubstr(",user_time_ns,system_time_ns,median_ns,p99_ns,worst_ns\n"));
}

TEST_F(Explain, OnlyATerminalGetsALegend) {
  auto const words = running("profiled/rare_cost") + Words{"--time", "10ms"};
  EXPECT_THAT(benchdock(words).out, Not(HasSubstr("95% interval")));
  std::string line = "'" + program().string() + "'";
  for (auto const& word : words) line += " '" + word + "'";
  EXPECT_THAT(execute({"script", "--quiet", "--command", line, "/dev/null"}).out,
              HasSubstr("95% interval"));
}

}  // namespace
