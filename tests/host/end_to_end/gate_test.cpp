// A comparison must not pass by accident: not for lack of a ratio, nor through `fail_on`.
#include "priced.hpp"

namespace {

class Gate : public PricedTest {
 protected:
  Gate() {
    plugin("ok.so", "1000");
    plugin("slow.so", "10000");
    plugin("skip.so", "0");
    plugin("crash.so", "-1");
  }
};

TEST_F(Gate, NothingComparedIsNoPass) {
  for (auto const& sides :
       {Words{"skip.so", "slow.so"}, {"skip.so", "skip.so"}, {"crash.so", "slow.so"}}) {
    EXPECT_THAT(compare(sides, 1).out, HasSubstr("1 of 1 not compared; nothing was compared"));
    EXPECT_THAT(compare(sides + Words{"--format", "junit"}, 1).out,
                HasSubstr("type=\"nothing_compared\""));
    compare(sides + Words{"--fail-on", "none"}, 0);
  }
  plugin("stranger.so", "1000", "stranger");
  compare({"ok.so", "stranger.so"}, 3);
  compare({"ok.so", "stranger.so", "--fail-on", "failed,slower"}, 1);
}

TEST_F(Gate, EachCandidateNeedsARatioOfItsOwn) {
  EXPECT_THAT(compare({"ok.so", "ok.so", "skip.so", "--fail-on", "failed,slower"}, 1).out,
              HasSubstr("nothing of skip.so was compared"));
}

TEST_F(Gate, APluginOfNeitherSideIsNoComparisonOfThem) {
  plugin("installed/other.so", "1000", "other");
  Words const sides{"ok.so", "slow.so", "--plugin-path", "installed"};
  EXPECT_THAT(compare(sides + Words{"--filter", "other/x"}, 1).out,
              HasSubstr("neither build has a part"));
  EXPECT_THAT(compare(sides + Words{"--filter", "other/x", "--filter", "priced"}, 3).out,
              HasSubstr("1 of 2 not compared"));
}

TEST_F(Gate, ShardsThatComparedNothingFailWhenMerged) {
  for (std::string const shard : {"1", "2"})
    compare({"skip.so", "slow.so", "--shard", shard + "/2", "--out", shard + ".json"}, 0);
  benchdock({"merge", "1.json", "2.json", "--out", "all.json"}, 1);
}

TEST_F(Gate, APlusAddsToFailOnAndDroppingADefaultIsWarnedOf) {
  EXPECT_THAT(compare({"ok.so", "slow.so", "--fail-on", "+unsure"}, 3).err,
              Not(HasSubstr("leaves out")));
  compare({"slow.so", "ok.so", "--fail-on", "+faster"}, 3);
  EXPECT_THAT(compare({"ok.so", "slow.so", "--fail-on", "unsure"}, 0).err,
              AllOf(HasSubstr("leaves out slower"), HasSubstr("leaves out failed")));
  write("m.yaml", "settings: {fail_on: [+faster]}");
  compare({"slow.so", "ok.so", "--manifest", "m.yaml", "--fail-on", "+unsure"}, 3);
  compare({"slow.so", "ok.so", "--manifest", "m.yaml", "--fail-on", "failed,slower"}, 0);
  compare({"ok.so", "slow.so", "--fail-on", "+none"}, 2);
}

TEST_F(Gate, AFilterThatSelectsNothingIsWarnedOf) {
  write("m.yaml", "benchmarks: [priced]");
  Words const filters{"--filter", "priced", "--filter", "prised"};
  EXPECT_THAT(compare(Words{"ok.so", "ok.so", "--manifest", "m.yaml"} + filters, 0).err,
              HasSubstr("\"prised\" selects nothing"));
  measure({"run", "--plugin", "ok.so", "--out", "a.json"});
  EXPECT_THAT(benchdock(Words{"compare", "a.json", "a.json"} + filters).err,
              HasSubstr("\"prised\" selects nothing"));
}

TEST_F(Gate, TenfoldIsSlowerWithOneProcessAndNoTime) {
  benchdock({"compare", "ok.so", "slow.so", "--processes", "1", "--time", "1us"}, 3);
}

class Expectations : public ProductTest {
 protected:
  /// In clocked/ranked, `fast` is twice as fast as `usual`, and four times as fast as `slow`.
  std::string run(std::string const& entry, Words const& more, int code) const {
    write("m.yaml", "benchmarks: [{case: clocked/ranked, " + entry + "}]");
    return benchdock(
               Words{"run", "m.yaml", "--plugin", test_plugin("clocked"), "--time", "10ms"} + more,
               code)
        .out;
  }
};

TEST_F(Expectations, OneThatCannotBeJudgedIsMissed) {
  std::string const entry =
      "params: {way: [usual, fast]}, baseline: usual, expect: {min_speedup: 1.5}";
  run(entry, {}, 0);
  EXPECT_THAT(run(entry, {"--exclude", "*usual"}, 3), HasSubstr("way:usual is not selected"));
  EXPECT_THAT(run(entry, {"--filter", "*usual"}, 3), HasSubstr("no other variant is selected"));
  EXPECT_THAT(run(entry, {"--set", "way=usual,skips"}, 3), HasSubstr("it is skipped"));
  run(entry, {"--set", "way=fast"}, 3);
  run(entry, {"--set", "way=usual,wrong", "--fail-on", "slower"}, 3);
  run(entry, {"--in-process"}, 3);
  run("params: {way: skips}, expect: {max_time: 1s}", {}, 3);
  benchdock({"check", "m.yaml", "--plugin", test_plugin("clocked")});
}

TEST_F(Expectations, NoOtherVariantStandsInForTheBaseline) {
  EXPECT_THAT(run("params: {way: [skips, slow, fast]}, expect: {min_speedup: 1}", {}, 3),
              HasSubstr("way:skips is skipped"));
  std::string const entry = "params: {way: [usual, fast]}, expect: {min_speedup: 3}";
  run(entry, {"--set", "way=slow,fast"}, 3);
  EXPECT_THAT(run(entry, {"--set", "way=slow,usual,fast"}, 3), HasSubstr("way:usual, found 2"));
}

TEST_F(Expectations, EachEntryKeepsItsOwnBaselineAndExclusions) {
  run("params: {way: [slow, fast]}, expect: {min_speedup: 3}}, {case: clocked/ranked, "
      "params: {way: [usual, fast]}, expect: {min_speedup: 1.5}",
      {}, 0);
  run("params: {way: [usual, fast]}, exclude: {size: 2, way: fast}, expect: {min_speedup: 1.5}", {},
      0);
}

}  // namespace
