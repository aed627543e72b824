// Tests flags, help, listings and reports.
#include "common.hpp"

namespace {

using CommandLine = ProductTest;

TEST_F(CommandLine, EveryCommandHasHelp) {
  EXPECT_THAT(benchdock({"--version"}).out, testing::MatchesRegex("benchdock [0-9.]+\n"));
  auto const overview = benchdock({"--help"}).out;
  for (std::string const name :
       {"run", "check", "compare", "list", "describe", "call", "report", "validate", "generate"}) {
    EXPECT_THAT(overview, HasSubstr("  " + name + " "));
    EXPECT_THAT(benchdock({name, "--help"}).out, HasSubstr("Usage: benchdock " + name));
  }
}

TEST_F(CommandLine, AMistakeGivesTwoAndItsCause) {
  std::vector<std::pair<Words, std::string>> const mistakes{
      {{"rnu"}, "did you mean \"run\""},
      {{"run"}, "nothing is selected"},
      {{"run", "--filt", "x"}, "did you mean \"--filter\""},
      {{"run", "--out", "--help"}, "--out needs a value"},
      {{"run", "--seed", "-1"}, "--seed: expected at least 0"},
      {{"run", "--time", "5"}, "needs a unit"},
      {{"run", "--time", "1s", "--time", "2s"}, "given twice"},
      {{"run", "--format", "xml"}, "no format \"xml\""},
      {{"run", "gone.yaml"}, "cannot read gone.yaml"},
      {{"run", "--resume"}, "needs --out"},
      {{"describe", "a", "b"}, "then found \"b\""},
      {{"compare", "only.so"}, "two builds"},
      {running("clocked/echo") + Words{"--set", "size=1"}, "has no parameter \"size\""},
      {running("clocked/echo") + Words{"--cpus", "1023"}, "CPU 1023"},
      {running("clocked/echo") + Words{"--exclude", "*"}, "matches nothing"},
      {running("clocked/eco"), "did you mean \"clocked/echo\""}};
  for (auto const& [words, cause] : mistakes) {
    auto const run = benchdock(words, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(CommandLine, ARunThatSelectsNothingTakesTheProjectsManifest) {
  write("benchdock.yaml", "plugins: ['" + test_plugin("edges") + "']\nbenchmarks: [edges/argmax]");
  EXPECT_THAT(benchdock({"run", "--dry-run"}).out, testing::StartsWith("edges/argmax"));
  EXPECT_THAT(benchdock(running("sorting/sort") + Words{"--dry-run"}).out,
              testing::StartsWith("sorting/sort"));
}

TEST_F(CommandLine, AllOfAManifestsErrorsAreShownAtOnceWithTheirLocations) {
  write("sweep.yaml",
        "settings: {time: 5}\nbenchmarks:\n  - case: clocked/ranked\n    params:\n      sizes: "
        "[128, 16384]\n      way: fats\n");
  EXPECT_EQ(
      benchdock({"run", "sweep.yaml", "--plugin", test_plugin("clocked")}, 2).err,
      "sweep.yaml:1:18: expected a duration, found \"5\"; it needs a unit, as in 5s or 5ms\n"
      "settings: {time: 5}\n"
      "                 ^\n"
      "sweep.yaml:5:7: case clocked/ranked has no parameter \"sizes\"; did you mean \"size\"?\n"
      "      sizes: [128, 16384]\n"
      "      ^~~~~\n"
      "sweep.yaml:6:12: the parameter way has no value \"fats\"; did you mean \"fast\"?\n"
      "      way: fats\n"
      "           ^~~~\n");
}

TEST_F(CommandLine, ListAndDescribeShowWhatAPluginDeclares) {
  Words const plugins{"--plugin", test_plugin("clocked"), "--plugin", test_plugin("doubling")};
  EXPECT_THAT(
      benchdock(Words{"list"} + plugins).out,
      AllOf(HasSubstr("clocked 1.2.3"), HasSubstr("doubling.twice"), HasSubstr("Three ways")));
  EXPECT_EQ(benchdock(Words{"list", "cases", "--filter", "clocked/*way:fast", "--format", "json"} +
                      plugins)
                .json()["cases"]
                .size(),
            1);
  EXPECT_THAT(benchdock(Words{"describe", "clocked"} + plugins).out,
              HasSubstr("Times that are made up"));
  EXPECT_THAT(benchdock(Words{"describe", "clocked/ranked"} + plugins).out,
              HasSubstr("integer: 1, 2; at least 1"));
  EXPECT_THAT(benchdock(Words{"describe", "doubling.echo"} + plugins).out,
              HasSubstr("an integer (default: 3)"));
}

TEST_F(CommandLine, ReportIgnoresStatusesAndRefusesDamage) {
  auto const run =
      benchdock(Words{"check"} + selecting("faults/wrong") + Words{"--out", "r.json"}, 1);
  EXPECT_EQ(benchdock({"report", "r.json"}).out, run.out);
  benchdock({"report", "r.json", "--out", "r.json"}, 2);
  write("cut.json", read("r.json").substr(0, 100));
  EXPECT_THAT(benchdock({"report", "cut.json"}, 2).err, HasSubstr("cut.json is damaged"));
}

TEST_F(CommandLine, OutNeverReplacesAnInput) {
  write("m.yaml", "benchmarks: [clocked/echo]");
  benchdock({"check", "m.yaml", "--plugin", test_plugin("clocked"), "--out", "r.json"});
  for (auto const& words : {Words{"run", "m.yaml", "--out", "m.yaml"},
                            Words{"compare", "r.json", "r.json", "--out", "r.json"},
                            Words{"merge", "r.json", "--out", "r.json"}}) {
    auto const before = read(words.back());
    EXPECT_THAT(benchdock(words, 2).err, HasSubstr("--out would replace " + words.back()));
    EXPECT_EQ(read(words.back()), before);
  }
}

TEST_F(CommandLine, TheGeneratedFilesCoverEveryFlag) {
  write("completion", benchdock({"generate", "bash"}).out);
  auto const complete = [&](std::string const& words, int index) {
    return execute({"bash", "-c",
                    ". ./completion; COMP_WORDS=(benchdock " + words + "); COMP_CWORD=" +
                        std::to_string(index) + "; _benchdock; echo ${COMPREPLY[*]}"})
        .out;
  };
  EXPECT_EQ(complete("comp", 1), "compare\n");
  EXPECT_EQ(complete("run --setup", 2), "--setup-timeout\n");
  EXPECT_EQ(complete("report --format ju", 3), "junit\n");
  EXPECT_THAT(benchdock({"generate", "man"}).out, HasSubstr("\\-\\-setup\\-timeout DURATION"));
  EXPECT_THAT(benchdock({"generate", "zsh"}).out, HasSubstr("--setup-timeout["));
  EXPECT_TRUE(benchdock({"generate", "schema"})
                  .json()["$defs"]["settings"]["properties"]
                  .contains("setup_timeout"));
}

}  // namespace
