// --jobs and --budget with real workers. tests/host/engine has their rules.
#include "priced.hpp"

namespace {

class LargeSuites : public PricedTest {
 protected:
  LargeSuites() {
    for (std::string const name : {"a", "b", "c"}) {
      plugin("old/" + name + ".so", "1000", name);
      plugin("new/" + name + ".so", name == "b" ? "2000" : "1000", name);
    }
  }
};

TEST_F(LargeSuites, JobsAndABudgetGiveTheSameVerdicts) {
  for (Words const& flags : {Words{"--jobs=2"}, {"--jobs=auto", "--budget=10m"}}) {
    auto const results =
        compare(Words{"old", "new", "--measure=all", "--format=json"} + flags, 3).json();
    Words verdicts;
    for (auto const& comparison : results["comparisons"]) verdicts.push_back(comparison["verdict"]);
    EXPECT_THAT(verdicts, ElementsAre("same", "slower", "same"));
  }
  EXPECT_THAT(compare({"old", "new", "--budget=1h"}, 3).err,
              testing::ContainsRegex("6/6, 5.:.. left|6/6, 60:00 left"));
}

TEST_F(LargeSuites, TheBudgetCutsOffAWorkerThatWouldOutlastIt) {
  EXPECT_THAT(benchdock({"exec", "sleep 600", "--timeout=1h", "--budget=3s"}, 1).err,
              HasSubstr("the budget ran out"));
}

TEST_F(LargeSuites, BadValuesAreRefused) {
  EXPECT_THAT(compare({"old", "new", "--jobs=0"}, 2).err, HasSubstr("--jobs: expected at least 1"));
  EXPECT_THAT(compare({"old", "new", "--budget=10"}, 2).err, HasSubstr("it needs a unit"));
  EXPECT_THAT(benchdock({"run", "quick", "--in-process", "--jobs=2"}, 2).err,
              HasSubstr("only to measuring in workers"));
}

}  // namespace
