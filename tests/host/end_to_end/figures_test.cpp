// Programs that print their own figures. tests/host/harnesses has the reading of those.
#include "host/end_to_end/repository.hpp"

namespace {

class Printing : public RepositoryTest {
 protected:
  static constexpr char const* rows = R"({match: '^(?P<case>\S+): (?P<value>\S+) (?P<unit>\S+)'})";
  static constexpr char const* ratio =
      R"({metric: ratio, match: '^ratio (?P<value>\S+)', better: higher})";

  /// Each run of the script adds its folder's name to the file `runs`.
  void script(std::string const& path, std::string const& lines) const {
    auto const log = "basename \"${0%/*}\" >> '" + (folder() / "runs").string() + "'\n";
    permissions(write(path, "#!/bin/sh\n" + log + lines + "\n"), std::filesystem::perms::owner_all);
  }

  void sides(std::string const& before, std::string const& after) const {
    script("old/tool", before);
    script("new/tool", after);
  }

  void declare(std::string const& figures = rows, std::string const& more = "") const {
    write("m.yaml", "programs:\n  - {path: old/tool, figures: [" + figures + "]" + more + "}\n");
  }

  Json compared(int code, Words const& more = {"--measure=all"}) const {
    std::filesystem::remove(folder() / "runs");
    return measure(Words{"compare", "old", "new", "--manifest", "m.yaml"} + more, code);
  }

  std::size_t runs() const { return lines_of(read("runs")).size(); }

  static Words column(Json const& rows_of_results, char const* key) {
    Words all;
    for (auto const& row : rows_of_results) all.push_back(row.at(key));
    return all;
  }
  static Words verdicts(Json const& results) { return column(results["comparisons"], "verdict"); }

  /// Commits a tool whose case `work` is as slow as it says, or as its loop makes it.
  std::string commit_tool(std::string const& body) const {
    edit("tool.c",
         "#include <stdio.h>\n#include <time.h>\n__attribute__((noinline)) double work(void) { " +
             body + " }\nint main(void) { printf(\"work: %.1f ns\\nrest: 500 ns\\n\", work()); }");
    edit("benchdock.yaml", std::string("build: {command: cc -O1 tool.c -o tool, layouts: 4}\n") +
                               "programs: [{path: tool, figures: [" + rows + "]}]\n");
    return commit();
  }
};

TEST_F(Printing, EachCaseAndMetricGetsItsVerdictInEveryReport) {
  sides("echo 'pack: 500 MB/s'; echo 'read/seq: 2000 us' >&2; echo ratio 2.101",
        "echo 'pack: 0.400 GB/s'; echo 'read/seq: 2.000 ms' >&2; echo ratio 2.101");
  declare(std::string(rows) + ", " + ratio);
  auto const results = compared(3, {"--out", "out.json"});
  EXPECT_THAT(column(results["comparisons"], "candidate"),
              ElementsAre("tool/pack", "tool/read.seq"));
  EXPECT_THAT(verdicts(results), ElementsAre("slower", "same"));
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 1.25, 1e-6);
  EXPECT_EQ(results["comparisons"][1]["metrics"]["ratio"]["verdict"], "same");
  auto const& read = result_of(results, "tool/read.seq", "baseline");
  EXPECT_EQ(read["original_name"], "read/seq");
  EXPECT_NEAR(read["time_ns"]["estimate"], 2e6, 1);
  for (char const* const format : {"table", "markdown", "html", "csv", "junit", "gbench"})
    EXPECT_THAT(benchdock({"report", "out.json", "--format", format}).out, HasSubstr("pack"));
}

TEST_F(Printing, ARatioThatIsOnePercentWorseIsFoundHoweverItIsRounded) {
  declare(std::string(rows) + ", " + ratio);
  for (auto const& [after, code] : {std::pair{"2.081", 3}, {"2.080", 3}, {"2.090", 0}}) {
    sides("echo 'a: 100 ns'; echo ratio 2.101",
          std::string("echo 'a: 100 ns'; echo ratio ") + after);
    EXPECT_EQ(compared(code)["comparisons"][0]["metrics"]["ratio"]["verdict"],
              code == 3 ? "worse" : "same");
  }
}

TEST_F(Printing, OneDigitIsNotEnoughForTheSame) {
  declare();
  sides("echo 'a: 5 ns'", "echo 'a: 5 ns'");
  EXPECT_THAT(message_of(compared(4)["comparisons"][0]), HasSubstr("one digit"));
  sides("echo 'a: 5 ns'", "echo 'a: 6 ns'");
  EXPECT_THAT(verdicts(compared(3)), ElementsAre("slower"));
}

TEST_F(Printing, FiftyCasesTakeNoMoreRunsThanOne) {
  declare();
  for (auto const& flags : {Words{"--measure=all"}, Words{}, Words{"--jobs=2", "--budget=5m"}}) {
    std::vector<std::size_t> counts;
    for (std::string const cases : {"1", "50"}) {
      sides("seq -f 'case%g: 100 ns' " + cases, "seq -f 'case%g: 120 ns' " + cases);
      EXPECT_EQ(verdicts(compared(3, flags)), Words(std::stoi(cases), "slower"));
      counts.push_back(runs());
    }
    EXPECT_EQ(counts[1], counts[0]);
  }
  std::filesystem::remove(folder() / "runs");
  EXPECT_EQ(measure({"check", "m.yaml"})["results"].size(), 50);
  EXPECT_EQ(runs(), 2);
}

TEST_F(Printing, TheSidesTakeTurns) {
  sides("echo 'a: 100 ns'", "echo 'a: 100 ns'");
  declare();
  compared(0);
  auto const order = lines_of(read("runs"));
  ASSERT_GE(order.size(), 10);
  for (std::size_t i = 0; i + 1 < order.size(); i += 2) EXPECT_NE(order[i], order[i + 1]) << i;
}

TEST_F(Printing, ParametersAndAFreshFolderGoIntoTheArguments) {
  script("old/tool", R"sh(test -z "$(ls "$2")" && touch "$2/used" && echo "a: ${1#-b}00 ns"
                          echo "$2" > last)sh");
  declare(rows, ", arguments: ['-b{level}', '{scratch}', '{other}'], params: {level: [1, 9]}");
  auto const results = measure({"run", "m.yaml"});
  EXPECT_NEAR(result_of(results, "tool/a/level:9")["time_ns"]["estimate"], 900, 1e-6);
  EXPECT_FALSE(std::filesystem::exists(lines_of(read("last")).at(0)));
  EXPECT_THAT(
      column(measure({"run", "m.yaml", "--set", "level=3", "--set", "other=x y"})["results"], "id"),
      ElementsAre("tool/a/level:3/other:x%20y"));
  write("m.yaml", read("m.yaml") + "benchmarks: [{case: tool/a, compare: level}]\n");
  EXPECT_NEAR(measure({"run", "m.yaml"})["comparisons"][0]["ratio"]["estimate"], 9, 1e-6);
}

TEST_F(Printing, CasesOfOneRunCanBeRanked) {
  script("old/tool", "echo 'a: 100 ns'; echo 'b: 300 ns'");
  declare();
  auto const results = measure({"run", "m.yaml", "--rank", "a,b"});
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 3, 1e-6);
  EXPECT_EQ(runs(), 1 + results["results"][0]["samples_ns"].size());
}

TEST_F(Printing, ABadFigureFailsOnlyItsOwnCase) {
  auto const sound = std::string("echo 'sound: 100 ns'; ");
  sides(sound + "echo 'zero: 100 ns'; echo 'gone: 100 ns'",
        sound + "echo 'zero: 0.0 ns'; mkdir once 2> /dev/null && echo 'gone: 100 ns'; true");
  declare();
  auto const results = compared(1);
  EXPECT_THAT(verdicts(results), ElementsAre("failed", "same", "failed"));
  EXPECT_THAT(message_of(result_of(results, "tool/zero", "candidate")), HasSubstr("zero: 0.0 ns"));
  EXPECT_THAT(message_of(result_of(results, "tool/gone", "candidate")),
              HasSubstr("did not print its time"));
}

TEST_F(Printing, AFailedRunFailsAllItsCasesAndIsNotRepeatedForEach) {
  auto const cases = std::string("seq -f 'case%g: 100 ns' 9; ");
  declare();
  for (auto const& [end, status] : {std::pair{"exit 7", "error"},
                                    {"kill -9 $$", "crashed"},
                                    {"mkdir once || sleep 100", "timeout"}}) {
    sides(cases, cases + end);
    auto const results = compared(1, {"--measure=all", "--timeout=3s"});
    EXPECT_EQ(result_of(results, "tool/case9", "candidate")["status"], status);
    EXPECT_EQ(std::ranges::count(lines_of(read("runs")), "new"), 2);
  }
  sides(cases, cases + "exit 7");
  declare(rows, ", ignore_failure: true");
  EXPECT_EQ(verdicts(compared(0)), Words(9, "same"));
}

TEST_F(Printing, ListingShowsTheCasesOrTheEndOfTheOutput) {
  script("old/tool", "echo 'a b: 100 ns'; echo 'c@d: 1 s'");
  declare();
  EXPECT_THAT(benchdock({"list", "cases", "--manifest=m.yaml"}).out, HasSubstr("tool/c_d"));
  declare(std::string(rows) + ", " + ratio);
  EXPECT_THAT(benchdock({"list", "cases", "--manifest=m.yaml"}, 2).err,
              AllOf(HasSubstr("m.yaml:2:"), HasSubstr("nowhere"), HasSubstr("c@d: 1 s")));
}

TEST_F(Printing, MistakesAreReportedBeforeTheProgramRuns) {
  script("old/tool", "true");
  for (auto const& [figure, more, cause] :
       {std::tuple{"{match: '(?P<value>', unit: ns}", "", "RE2 cannot read"},
        {"{unit: ns}", "", "either `match` or `json`"},
        {"{match: a, value: b}", "", "needs `json`"},
        {"{match: a, metric: b, better: more}", "", "lower or higher"},
        {rows, ", params: {level: 1}", "no argument has {level}"},
        {rows, ", arguments: ['{n}'], params: {n: {from: 0, to: 1000, step: 1}}",
         "1001 combinations"},
        {rows, ", harness: bencer", "did you mean \"bencher\""}}) {
    declare(figure, more);
    EXPECT_THAT(benchdock({"run", "m.yaml"}, 2).err,
                AllOf(HasSubstr("m.yaml:2:"), HasSubstr(cause)));
  }
  EXPECT_FALSE(exists("runs"));
}

TEST_F(Printing, EveryRunSeesTheSameCpus) {
  script("old/tool", "echo \"on$(nproc): 100 ns\"");
  declare();
  EXPECT_EQ(measure({"run", "m.yaml"})["results"][0]["status"], "ok");
}

TEST_F(Printing, EndlessOutputIsRefused) {
  script("old/tool", "exec cat /dev/zero");
  declare();
  EXPECT_THAT(benchdock({"run", "m.yaml"}, 2).err, HasSubstr("over 1 GiB"));
}

TEST_F(Printing, AHarnessInYamlIsFoundAsAPluginIs) {
  write("lib/base.yaml",
        std::string("arguments: [--size=1, --quick]\nenv: {UNIT: us}\nfigures: ") + rows);
  write("lib/mine.yaml", "harness: base\narguments: [--size=2]");
  script("old/tool", "echo \"$*\" > words; echo \"a: 100 $UNIT\"");
  write("m.yaml", "programs: [{path: old/tool, harness: mine, arguments: [--quick=no]}]");
  auto const results = measure({"run", "m.yaml", "--plugin-path", "lib"});
  EXPECT_NEAR(results["results"][0]["time_ns"]["estimate"], 1e5, 1e-3);
  EXPECT_EQ(read("words"), "--size=2 --quick=no\n");
  write("lib/base.yaml", "harness: ./mine.yaml");
  EXPECT_THAT(benchdock({"run", "m.yaml", "--plugin-path", "lib"}, 2).err,
              HasSubstr("without end"));
}

TEST_F(Printing, AProgramWithNanobenchsMarksNeedsNoManifest) {
  write("b.c", R"(#include <stdio.h>
#include <stdlib.h>
int main(void) {
  if (getenv("NANOBENCH_ENDLESS") || SILENT) return 0;
  puts("|               ns/op |                op/s |    err% |     total | benchmark\n"
       "|--------------------:|--------------------:|--------:|----------:|:----------\n"
       "|            1,250.50 |          799,680.13 |    0.3% |      0.01 | `sort`\n"
       "|            2,000.00 |          500,000.00 |    9.3% |      0.01 | :wavy_dash: `sort` (Increase `minEpochIterations`)\n"
       "|                   - |                   - |       - |         - | :boom: `empty` (iterations overflow)\n\n"
       "| relative | complexityN |    ms/byte |   byte/s |    err% |  ins/byte |     total | Maps\n"
       "|   100.0% |       1,000 |       3.00 |   333.33 |    0.1% |     12.00 |      0.01 | `sort`");
})");
  execute({"sh", "-c", "mkdir bin; cc -DSILENT=0 b.c -o bin/b; cc -DSILENT=1 b.c -o bin/tests"});
  auto const results = measure({"run", "--program", "bin"}, 1);
  EXPECT_THAT(column(results["results"], "id"),
              ElementsAre("b/Maps.sort.1,000", "b/empty", "b/sort", "b/sort_2"));
  EXPECT_NEAR(results["results"][2]["time_ns"]["estimate"], 1250.5, 1e-6);
  EXPECT_THAT(message_of(results["results"][1]), HasSubstr("iterations overflow"));
  EXPECT_NEAR(results["results"][0]["time_ns"]["estimate"], 3e6, 1e-3);
  EXPECT_THAT(results["warnings"].dump(), HasSubstr("tests is left out"));
  EXPECT_THAT(benchdock({"run", "bin/tests"}, 2).err, HasSubstr("printed nothing"));
}

TEST_F(Printing, ShardsKeepTheCasesOfARunTogetherAndResume) {
  sides("seq -f 'case%g: 100 ns' 3 | shuf", "seq -f 'case%g: 100 ns' 3");
  declare(rows, ", arguments: ['{n}'], params: {n: [1, 2]}");
  for (std::string const shard : {"1", "2"}) {
    Words const flags{"--shard", shard + "/2", "--out", shard + ".json"};
    EXPECT_THAT(column(compared(0, flags)["comparisons"], "candidate"),
                AllOf(testing::SizeIs(3), testing::Each(testing::EndsWith("n:" + shard))));
    EXPECT_EQ(compared(0, flags + Words{"--resume"})["comparisons"].size(), 3);
    EXPECT_EQ(runs(), 4);
  }
  benchdock({"merge", "1.json", "2.json", "--out", "all.json"});
  EXPECT_EQ(Json::parse(read("all.json"))["comparisons"].size(), 6);
}

TEST_F(Printing, RevisionsGetReachLayoutsAndBisect) {
  auto const first = commit_tool("return 1000;");
  edit("README.md", "Hello");
  commit();
  auto const unchanged = results_of({"compare", first, "HEAD"});
  EXPECT_THAT(verdicts(unchanged), ElementsAre("unchanged", "unchanged"))
      << unchanged["comparisons"];
  EXPECT_EQ(unchanged["results"][3]["original_name"], "work");
  auto const culprit = commit_tool("return 2000;");
  commit();
  auto const results = results_of({"compare", first, "HEAD"}, 3);
  EXPECT_THAT(verdicts(results), ElementsAre("same", "slower"));
  EXPECT_EQ(results["comparisons"][1]["reached_by"][0]["function"], "work");
  EXPECT_EQ(results["results"][0]["layouts"], 4);
  auto const steps = results_of({"bisect", first, "HEAD"})["steps"];
  EXPECT_THAT(column(steps, "commit"), ElementsAre(culprit));
}

TEST_F(Printing, EachRevisionRunsItsOwnScriptWithoutABuild) {
  edit("benchdock.yaml", std::string("programs: [{path: tool.sh, figures: [") + rows + "]}]\n");
  script(top + "/tool.sh", "cat data");
  edit("data", "a: 100 ns");
  commit();
  edit("data", "a: 200 ns");
  EXPECT_NEAR(ratio_of({"HEAD"}), 2, 1e-6);
  script(top + "/tool.sh", "echo 'a: 300 ns'");
  EXPECT_NEAR(ratio_of({"HEAD"}), 3, 1e-6);
}

TEST_F(Printing, MemoryAndCausesAreThoseOfAWholeRun) {
  auto const looping = [](std::string const& times) {
    return "void* malloc(size_t); for (int i = 0; i < " + times +
           "; ++i) { void* volatile block = malloc(8); for (int volatile k = 0; k < 2000000; ++k) "
           "{} } "
           "return 1000 * " +
           times + ";";
  };
  commit_tool(looping("10"));
  commit_tool(looping("50"));
  auto const found = benchdock({"compare", "HEAD~1", "--explain", "--metric=allocations",
                                "--filter=tool/work", "--time=500ms", "--format=json"},
                               3, environment())
                         .json()["comparisons"][0];
  EXPECT_EQ(found["causes"].at(0)["function"], "work") << found;
  auto const& counts = found["metrics"]["allocations"];
  EXPECT_EQ(counts["candidate"].get<double>() - counts["baseline"].get<double>(), 40);
}

}  // namespace
