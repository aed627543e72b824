// Google Benchmark programs, unchanged, as plugins: with the system's libbenchmark, and with the
// one in the build folder's gbench-current, where .ci/run puts conda-forge's latest.
#include <sstream>

#include "outside.hpp"

namespace product {
namespace {

using Times = std::map<std::string, long>;

Times const claimed_times{{"suite/BM_range/arg0:8/threads:1", 8000},
                          {"suite/BM_range/arg0:64/threads:1", 64'000},
                          {"suite/BM_range/arg0:1024/threads:3", 1'024'000},
                          {"suite/BM_pairs/rows:1/arg1:2", 2000},
                          {"suite/BM_pairs/rows:3/arg1:4", 12'000},
                          {"suite/BM_typed<std::pair<char,char>>", 2000},
                          {"suite/BM_again.same", 1000},
                          {"suite/BM_again.same_2", 5000},
                          {"suite/BM_fixed", 3000}};

Times manual_times(Json const& results) {
  Times times;
  for (auto const& result : results["results"]) {
    if (result["clock"] != "manual") continue;
    times[result["id"]] = std::lround(result["time_ns"]["estimate"].get<double>());
  }
  return times;
}

class Bridge : public ProductTest, public testing::WithParamInterface<std::string> {
 protected:
  /// The tests of one release share its build.
  void SetUp() override {
    if (!is_directory(prefix / "include/benchmark"))
      GTEST_SKIP() << "no libbenchmark in " << prefix;
    Words const cmake{"flock", built.string() + ".lock", "cmake"};
    execute(cmake + Words{"-S", Path(OUTSIDE_DIR) / "gbench", "-B", built,
                          "-DBENCHDOCK_SOURCE=" + source_folder().string(),
                          "-DCMAKE_PREFIX_PATH=" + prefix.string(),
                          "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Wshadow -Werror"});
    execute(cmake + Words{"--build", built, "--parallel", "2"});
  }

  Json run(std::string const& plugin, Words const& more = {}, int code = 0) const {
    return measure(Words{"run", "--plugin", built / plugin, "--processes=2"} + more, code);
  }

  std::multiset<std::pair<std::string, long>> exported(std::string const& file) const {
    auto const document = benchdock({"report", file, "--format=gbench"}).json();
    std::multiset<std::pair<std::string, long>> rows;
    for (auto const& row : document["benchmarks"]) {
      rows.emplace(row["name"], std::lround(row["real_time"].get<double>()));
    }
    return rows;
  }

  Path prefix = GetParam() == "system" ? "/usr" : build_folder() / "gbench-current";
  Path built = build_folder() / ("gbench-plugins-" + GetParam());
};

INSTANTIATE_TEST_SUITE_P(Release, Bridge, testing::Values("system", "current"),
                         [](auto const& release) { return release.param; });

TEST_P(Bridge, EveryKindOfBenchmarkBecomesAnInstanceWithItsOwnOutcome) {
  auto const results = run("suite.so", {}, 1);
  EXPECT_EQ(manual_times(results), claimed_times);
  EXPECT_EQ(results["results"].size(), claimed_times.size() + 6);
  auto const outcome = [&](std::string const& name) {
    auto const& result = result_of(results, "suite/" + name);
    return result["status"].get<std::string>() + ": " + result["message"].get<std::string>();
  };
  bool const can_skip = works({"grep", "-r", "SkipWithMessage", prefix / "include/benchmark"});
  EXPECT_EQ(outcome("BM_skips"), can_skip ? "skipped: no GPU" : "error: no GPU");
  EXPECT_EQ(outcome("BM_error"), "error: no such table");
  EXPECT_EQ(outcome("BM_throws"), "error: out of range");
  EXPECT_THAT(outcome("BM_crashes"), testing::StartsWith("crashed"));
  EXPECT_EQ(outcome("Slow.query"), "ok: ");

  auto const& threaded = result_of(results, "suite/BM_range/arg0:1024/threads:3");
  EXPECT_NEAR(threaded["items_per_second"].get<double>(), 3e6, 1);
  EXPECT_NEAR(threaded["bytes"].get<double>(), 4, 1e-6);
  EXPECT_EQ(threaded["counters"], (Json{{"twice", 3 * 2048}}));
  auto const& paused = result_of(results, "suite/BM_paused/threads:2");
  EXPECT_NEAR(paused["items"].get<double>(), 5, 1e-6);
  EXPECT_LT(paused["time_ns"]["estimate"].get<double>(), 20e6);  // what it sleeps while paused
}

TEST_P(Bridge, AgreesWithTheOriginalProgramInNamesAndTimes) {
  execute({built / "original", "--benchmark_filter=manual_time", "--benchmark_min_time=0.01",
           "--benchmark_out=old.json"});
  Words words{"--out=new.json"};
  for (auto const& [id, time] : claimed_times) words.push_back("--filter=" + id);
  run("suite.so", words);
  EXPECT_EQ(exported("new.json"), exported("old.json"));
  auto const compared = benchdock({"compare", "old.json", "new.json", "--format=json"}).json();
  EXPECT_EQ(compared["comparisons"].size(), claimed_times.size());
  for (auto const& comparison : compared["comparisons"]) {
    EXPECT_NEAR(comparison.at("ratio")["estimate"].get<double>(), 1, 1e-3);
  }
}

TEST_P(Bridge, RunsValuesThatWereNeverRegistered) {
  auto const results =
      run("suite.so", {"--filter=suite/BM_range", "--set=arg0=5", "--set=threads=1,2"});
  EXPECT_EQ(manual_times(results), (Times{{"suite/BM_range/arg0:5/threads:1", 5000},
                                          {"suite/BM_range/arg0:5/threads:2", 5000}}));
}

TEST_P(Bridge, AnArgumentOrACounterMayBeNamedLikeAnOption) {
  auto const results = run("awkward.so", {"--exclude=awkward/early", "--exclude=awkward/batch"});
  EXPECT_EQ(manual_times(results), (Times{{"awkward/查找", 500},
                                          {"awkward/ab", 2000},
                                          {"awkward/threads/threads:2", 2000},
                                          {"awkward/threads/threads:4", 4000},
                                          {"awkward/iterations/iterations:2", 2000},
                                          {"awkward/iterations/iterations:4", 4000},
                                          {"awkward/repeats/repeats:2", 2000},
                                          {"awkward/repeats/repeats:4", 4000}}));
  EXPECT_EQ(result_of(results, "awkward/solver/iterations:200")["counters"]["given"], 200);
  EXPECT_FALSE(result_of(results, "awkward/pool/threads:4").contains("concurrency"));

  auto const program = measure({"run", built / "awkward_program", "--processes=2",
                                "--filter=*/pool", "--filter=*/threads", "--filter=*/repeats"});
  EXPECT_FALSE(result_of(program, "awkward_program/pool/threads:4").contains("concurrency"));
  auto const& counted = result_of(program, "awkward_program/threads/threads:4");
  EXPECT_NEAR(counted["time_ns"]["estimate"], 4000, 1);
  EXPECT_EQ(counted["counters"], (Json{{"threads", 8}}));
}

// A libbenchmark with assertions aborts, and a release build is left to the bridge.
TEST_P(Bridge, ALoopThatIsLeftEarlyHasNoTime) {
  auto const result = run("awkward.so", {"--filter=awkward/early"}, 1)["results"].at(0);
  EXPECT_FALSE(result.contains("time_ns"));
}

TEST_P(Bridge, ALongBatchIsNotBlamedOnTheClock) {
  EXPECT_THAT(run("awkward.so", {"--filter=awkward/batch"})["results"].dump(),
              Not(testing::HasSubstr("reading the clock")));
}

TEST_P(Bridge, BuildsAreMatchedByOriginalNamesWhateverTheLinker) {
  std::string const linker =
      works({"ld.lld-19", "--version"}) ? "-B/usr/lib/llvm-19/bin -fuse-ld=lld" : "";
  execute({"cmake", "-S", Path(OUTSIDE_DIR) / "gbench", "-B", "added",
           "-DBENCHDOCK_SOURCE=" + source_folder().string(),
           "-DCMAKE_PREFIX_PATH=" + prefix.string(), "-DAWKWARD_DEFINITIONS=ADDED",
           GetParam() == "system" ? "-DCMAKE_MODULE_LINKER_FLAGS=" + linker
                                  : "-DCMAKE_CXX_FLAGS=-flto"});
  execute({"cmake", "--build", "added", "--target", "awkward"});
  Words const filters{"--filter=awkward/ab*", "--filter=awkward/查找", "--filter=awkward/排序"};
  auto const verdicts = [&](Words const& words) {
    auto const compared = measure(Words{"compare"} + words);
    std::multiset<std::string> found;
    for (auto const& comparison : compared["comparisons"]) found.insert(comparison["verdict"]);
    return found;
  };
  auto const expected = testing::ElementsAre("added", "added", "same", "same");
  EXPECT_THAT(verdicts(Words{built / "awkward.so", "added/awkward.so"} + filters), expected);
  run("awkward.so", {filters[0], filters[1], "--out=old.json"});
  run(folder() / "added/awkward.so", filters + Words{"--out=new.json"});
  EXPECT_THAT(verdicts({"old.json", "new.json"}), expected);
}

TEST_P(Bridge, SetsASlowFixtureUpAtMostTwiceInAWorker) {
  run("suite.so", {"--filter=suite/Slow.query", "--env=SET_UP_LOG=set-ups"});
  std::map<int, int> counts;
  std::istringstream log(read("set-ups"));
  for (int worker = 0; log >> worker;) EXPECT_LE(++counts[worker], 2);
  EXPECT_GE(counts.size(), 2);
}

TEST_P(Bridge, GivesMainItsArgumentsAndKeepsItsVariables) {
  EXPECT_EQ(manual_times(run("custom.so")), (Times{{"custom/twowords", 70'000}}));
  EXPECT_EQ(manual_times(run("custom.so", {"--env=BENCHDOCK_MAIN_ARGUMENTS=\"a b\" 9"})),
            (Times{{"custom/ab", 9000}}));
  EXPECT_THAT(
      benchdock({"run", "--plugin", built / "custom.so"}, 2, {"BENCHDOCK_MAIN_ARGUMENTS=one"}).err,
      testing::HasSubstr("its main returned 2"));
}

TEST_P(Bridge, LetsTwoPluginsShareAProcessAndTwoBuildsTakeTurns) {
  auto const custom = built / "custom.so";
  auto const shared = run(
      "suite.so", {"--plugin", custom, "--in-process", "--filter=custom", "--filter=suite/BM_ag*"});
  EXPECT_EQ(manual_times(shared), (Times{{"custom/twowords", 70'000},
                                         {"suite/BM_again.same", 1000},
                                         {"suite/BM_again.same_2", 5000}}));
  auto const comparison =
      measure({"compare", custom, custom, "--measure=all"})["comparisons"].at(0);
  EXPECT_EQ(comparison["paired"], true);
  EXPECT_EQ(comparison["verdict"], "same");
}

}  // namespace
}  // namespace product
