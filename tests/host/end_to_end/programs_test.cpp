// Google Benchmark and Catch2 executables, run as they are.
#include "host/end_to_end/common.hpp"

namespace {

class Programs : public ProductTest {
 protected:
  static std::string built(std::string const& name) {
    return program().parent_path().parent_path() / name;
  }

  /// Returns the arguments that select these cases of the Google Benchmark program.
  Words with_cases(Words const& cases, Words words = {"run"}) const {
    words.insert(words.end(), {"--program", google});
    for (auto const& name : cases)
      words.insert(words.end(), {"--filter", "google_program/" + name});
    return words;
  }
  static Json const& named(Json const& results, std::string const& name) {
    return result_of(results, "google_program/" + name);
  }
  std::size_t lines_in(std::string const& file) const { return lines_of(read(file)).size(); }

  std::string const google = built("test_programs/google_program");
  std::string const catch2 = built("test_programs/catch_program");
};

TEST_F(Programs, BenchmarksGetTheBridgesIdsAndWhatMainPrintsIsNoBenchmark) {
  auto const ids = lines_of(benchdock({"run", google, "--dry-run"}).out);
  EXPECT_THAT(ids, testing::IsSupersetOf(
                       {"google_program/priced/arg0:2", "google_program/dearer/arg0:1/arg1:5",
                        "google_program/twice(a+b)", "google_program/twice(a+b)_2",
                        "google_program/threaded/threads:2"}));
  EXPECT_EQ(ids.size(), 18);
  EXPECT_THAT(benchdock({"list", "cases", "--program", google}).out,
              HasSubstr("google_program/busy"));
}

TEST_F(Programs, TheReportedFiguresCarryOver) {
  auto const results = measure(with_cases({"priced", "busy", "twice*", "threaded", "aggregated"}));
  auto const& priced = named(results, "priced/arg0:2");
  EXPECT_NEAR(priced["time_ns"]["estimate"], 200'000, 1);
  EXPECT_NEAR(priced["items"], 7, 1e-3);
  EXPECT_EQ(priced["counters"], Json({{"answer", 42}}));
  EXPECT_EQ(priced["clock"], "manual");
  EXPECT_EQ(priced["original_name"], "priced/2/manual_time");
  for (char const* const name : {"busy", "twice(a+b)_2", "threaded/threads:2"})
    EXPECT_NEAR(named(results, name)["bytes"], 64, 0.01) << name;
  EXPECT_EQ(named(results, "threaded/threads:2")["concurrency"], 2);
  EXPECT_EQ(named(results, "aggregated")["status"], "ok");
}

TEST_F(Programs, OnlyOneThreadThatNeverSleepsIsTimedByItsCpuTime) {
  auto const results =
      measure(with_cases({"busy", "sleeping", "helped"}) + Words{"--processes", "2"});
  EXPECT_EQ(named(results, "busy")["pairing"], "interleaved");
  EXPECT_EQ(named(results, "helped")["pairing"], "whole_turns");
  EXPECT_EQ(named(results, "sleeping")["pairing"], "whole_turns");
  EXPECT_GT(named(results, "sleeping")["time_ns"]["estimate"], 1e6);
}

TEST_F(Programs, ASlowFirstIterationDoesNotStandForTheRest) {
  auto const lazy = named(measure(with_cases({"lazy"}) + Words{"--processes", "2"}), "lazy");
  EXPECT_GT(lazy["iterations"], 1000);
}

TEST_F(Programs, EachFaultCostsOneInstance) {
  auto const results =
      measure(with_cases({"fault", "priced"}) + Words{"--timeout", "3s", "--memory", "200MiB"}, 1);
  auto const outcome = [&](char const* fault) {
    auto const& result = named(results, std::string("fault/arg0:") + fault);
    return result["status"].get<std::string>() + ": " + message_of(result);
  };
  EXPECT_EQ(outcome("0"), "error: no such file");
  EXPECT_THAT(outcome("1"), HasSubstr("crashed: killed by SIGSEGV"));
  EXPECT_THAT(outcome("2"), HasSubstr("error: the program ended without reporting it"));
  EXPECT_THAT(outcome("3"), HasSubstr("timeout: no answer for the timeout of 3s"));
  EXPECT_THAT(outcome("4"), HasSubstr("crashed: used more than the memory limit"));
  EXPECT_EQ(named(results, "fault/arg0:1")["fault"]["output"], "last words");
  EXPECT_THAT(named(results, "fault/arg0:1")["repeat"],
              HasSubstr(google + " '--benchmark_filter=^(fault/1)$'"));
  EXPECT_EQ(named(results, "priced/arg0:1")["status"], "ok");
}

TEST_F(Programs, ASlowStartServesManyBenchmarks) {
  measure(with_cases({"priced", "dearer"}) + Words{"--processes", "2", "--precision", "100%"}, 0,
          {"START_MS=400", "STARTS=starts"});
  // Two starts list the benchmarks, and each of two rounds has one.
  EXPECT_LT(lines_in("starts"), 2 + 2 * 4);
}

TEST_F(Programs, AVerySlowFixtureIsPaidInOneStartOrOnceInEach) {
  auto const result = named(
      measure(with_cases({"slow_fixture"}), 0, {"STARTS=starts", "SETUPS=setups"}), "slow_fixture");
  // Of five repetitions, the first is dropped if it is a single iteration, and slower than the
  // rest.
  EXPECT_GE(result["samples_ns"].size(), 4);
  EXPECT_LE(lines_in("setups"), 12);
}

TEST_F(Programs, AManifestGivesArgumentsAndAFolder) {
  write("data/corpus.txt", "");
  write("suite.yaml", "programs: [{path: '" + google +
                          "', arguments: [corpus.txt], directory: data}]\n"
                          "benchmarks: [google_program/corpus.txt]\n");
  EXPECT_EQ(named(measure({"check", "suite.yaml"}), "corpus.txt")["status"], "ok");
  EXPECT_THAT(benchdock({"run", google, "--program-arg", "corpus.txt"}, 2).err,
              AllOf(HasSubstr("cannot read corpus.txt"), HasSubstr("--program-arg")));
}

TEST_F(Programs, SidesAreMatchedWhateverTheirFilesAreCalled) {
  copy_file(google, folder() / "bench.old");
  copy_file(google, folder() / "bench");
  write("sides.yaml", "sides: {old: {from: bench.old}, new: {from: bench, env: {COST: 110}}}\n");
  auto const results =
      measure({"compare", "--manifest", "sides.yaml", "--filter", "bench/priced"}, 3);
  ASSERT_EQ(results["comparisons"].size(), 2);
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 1.1, 1e-6);
}

TEST_F(Programs, AnOddMainLosesNoBenchmarkAndANewCountKeepsTheMatch) {
  auto const ids = lines_of(benchdock({"run", google, "--dry-run"}, 0, {"ODD=1"}).out);
  EXPECT_EQ(ids.size(), 20);
  EXPECT_EQ(ids.at(0), "google_program/priced/arg0:1");
  write("sides.yaml", "sides: {old: {from: '" + google + "'}, new: {from: '" + google +
                          "', env: {COST: 110}}}\n");
  auto const results = measure(
      {"compare", "--manifest", "sides.yaml", "--filter", "google_program/counted"}, 3, {"ODD=1"});
  ASSERT_EQ(results["comparisons"].size(), 1);
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 1.1, 1e-6);
}

TEST_F(Programs, ACostThatShortLoopsMissIsSlower) {
  auto const verdict = [&](std::string const& cost, int status) {
    write("sides.yaml", "sides: {old: {from: '" + google + "'}, new: {from: '" + google +
                            "', env: {COST: " + cost + "}}}\n");
    auto const done = benchdock({"compare", "--manifest", "sides.yaml", "--filter",
                                 "google_program/late", "--time", "500ms", "--format", "json"},
                                status, {"ODD=1"});
    return Json::parse(done.out)["comparisons"].at(0)["verdict"];
  };
  EXPECT_EQ(verdict("10", 0), "same");
  EXPECT_EQ(verdict("50", 3), "slower");
}

TEST_F(Programs, AFolderIsSearchedWithoutRunningStrangers) {
  for (std::string const side : {"old", "new"}) {
    permissions(write(side + "/tool", "#!/bin/sh\ntouch ran\n"), std::filesystem::perms::owner_all);
    copy_file("/bin/false", folder() / side / "false");
    copy_file(google, folder() / side / "bench");
  }
  EXPECT_EQ(measure({"compare", "old", "new", "--filter", "*/priced"})["comparisons"].size(), 2);
  EXPECT_FALSE(exists("ran"));
  EXPECT_THAT(benchdock({"run", "--program", "old/false"}, 2).err,
              HasSubstr("not recognised by any harness"));
}

TEST_F(Programs, ShardsAndResumingWorkAndARebuildIsNoticed) {
  copy_file(google, folder() / "bench");
  Words const run{"run", "--program", "bench", "--filter", "*/priced", "--time", "10ms"};
  benchdock(run + Words{"--shard", "1/2", "--out", "1.json"});
  benchdock(run + Words{"--shard", "2/2", "--out", "2.json"});
  benchdock({"merge", "1.json", "2.json", "--out", "all.json"});
  EXPECT_THAT(benchdock(run + Words{"--out", "all.json", "--resume"}).err,
              HasSubstr("after 2 finished"));
  execute({"objcopy", "--remove-section=.note.gnu.build-id", "bench"});
  EXPECT_THAT(benchdock(run + Words{"--out", "all.json", "--resume"}, 2).err,
              HasSubstr("has changed"));
}

TEST_F(Programs, ValuesThatAreNotRegisteredAreNamed) {
  auto const done = benchdock(with_cases({"priced"}) + Words{"--set", "arg0=2,77", "--dry-run"});
  EXPECT_EQ(done.out, "google_program/priced/arg0:2\n");
  EXPECT_THAT(done.err, HasSubstr("registers no benchmark google_program/priced/arg0:77"));
}

TEST_F(Programs, SeparateCasesAreRankedOnTheirCommonParameters) {
  write("rank.yaml", "rank: [dearer, google_program/priced]\n");
  for (auto const& [flags, ratio] : {std::pair{Words{"--rank", "priced,dearer"}, 3.0},
                                     {{"--rank"}, 3.0},
                                     {{"rank.yaml"}, 1 / 3.0}}) {
    auto const results = measure(with_cases({"priced", "dearer"}) + flags);
    ASSERT_EQ(results["comparisons"].size(), 2);
    for (auto const& comparison : results["comparisons"])
      EXPECT_NEAR(comparison["ratio"]["estimate"], ratio, 1e-6);
    EXPECT_EQ(named(results, "dearer/arg0:2/arg1:5")["group"],
              named(results, "priced/arg0:2")["group"]);
  }
  EXPECT_THAT(benchdock(with_cases({"priced", "dearer"}) + Words{"--rank", "--time", "10ms"}).out,
              HasSubstr("against priced"));
  EXPECT_THAT(benchdock({"run", google, "--rank", "priced,deerer"}, 2).err,
              HasSubstr("did you mean \"dearer\""));
}

TEST_F(Programs, AFilterMayTakeAwayACaseThatTheManifestRanks) {
  write("rank.yaml", "rank: [dearer, priced]\n");
  EXPECT_THAT(benchdock(with_cases({"priced"}) + Words{"rank.yaml", "--dry-run"}).out,
              AllOf(HasSubstr("priced/arg0:2"), Not(HasSubstr("dearer"))));
  write("typo.yaml", "rank: [deerer, priced]\n");
  EXPECT_THAT(benchdock({"run", "--program", google, "typo.yaml", "--dry-run"}, 2).err,
              HasSubstr("did you mean \"dearer\""));
}

TEST_F(Programs, AFilterDoesNotHideAMistypedRankedCase) {
  write("typo.yaml", "rank: [deerer, priced]\n");
  EXPECT_THAT(benchdock(with_cases({"dearer", "priced"}) + Words{"typo.yaml", "--dry-run"}).err,
              AllOf(HasSubstr("typo.yaml:1"), HasSubstr("did you mean \"dearer\"")));
  write("other.yaml", "rank: [first, second]\n");
  EXPECT_THAT(benchdock(with_cases({"priced"}) + Words{"other.yaml", "--dry-run"}).err,
              Not(HasSubstr("to rank")));
}

TEST_F(Programs, RankedCasesOfTwoProgramsAreToldApart) {
  std::filesystem::copy_file(google, write("other/notes.txt", "").parent_path() / "twin");
  EXPECT_THAT(benchdock(with_cases({"priced"}) + Words{"--program", "other/twin", "--filter",
                                                       "twin/priced", "--rank", "--time", "10ms"})
                  .out,
              AllOf(HasSubstr("against priced"), HasSubstr("twin/priced ")));
}

TEST_F(Programs, Catch2sBenchmarksAreFoundAndJudgedOneByOne) {
  auto const results = measure({"run", "--program", catch2, "--processes", "2"}, 1);
  auto const of = [&](std::string const& name) {
    return result_of(results, "catch_program/" + name);
  };
  EXPECT_EQ(results["results"].size(), 9);
  EXPECT_THAT(message_of(of("fails_first.failure")), HasSubstr("4 == 6"));
  EXPECT_THAT(message_of(of("throws_later.here")), HasSubstr("bad sum"));
  EXPECT_THAT(message_of(of("aborts_later.here")), HasSubstr("ended early"));
  EXPECT_EQ(of("sums,_\"quoted\"_[odd].priced")["pairing"], "interleaved");
  EXPECT_EQ(of("sums,_\"quoted\"_[odd].large.with_set-up")["original_name"],
            "sums, \"quoted\" [odd]/large/with set-up");
  EXPECT_EQ(of("crashes.here")["status"], "crashed");
  EXPECT_THAT(message_of(of("throws.here")), HasSubstr("no such file"));
  EXPECT_EQ(of("miscounts.here")["status"], "wrong");
  EXPECT_THAT(message_of(of("miscounts.here")), HasSubstr("work(1) == 5 with 4 == 5"));
  EXPECT_EQ(of("sleeps.here")["pairing"], "whole_turns");
  EXPECT_GT(of("sleeps.here")["time_ns"]["estimate"], 1e6);
}

TEST_F(Programs, AHarnessOfOnesOwnIsFoundOnThePluginPath) {
  write("own.c", R"(#include <stdio.h>
int main(int argc, char** argv) {
  if (argc == 2) return puts("first second") < 0;
  fputs("the made-up library, release 1\n", stderr);
  FILE* report = fopen(argv[3], "w");
  fputs("ready\n", report);
  fflush(report);
  return fprintf(report, "100 %d\n", argv[2][0] == 'f' ? 5000 : 7000) < 0;
})");
  execute({"cc", "-static", "own.c", "-o", "own"});
  auto const results =
      measure({"check", "--program", "own", "--plugin-path", built("test_harnesses")});
  EXPECT_EQ(result_of(results, "own/second")["status"], "ok");
  benchdock({"check", "--program", "own"}, 2);
}

}  // namespace
