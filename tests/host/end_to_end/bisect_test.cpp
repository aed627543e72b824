// `bisect` on real repositories. tests/host/engine/search_test.cpp tries the search on many more.
#include <csignal>

#include "repository.hpp"

namespace {

class Bisect : public RepositoryTest {
 protected:
  /// Makes a commit for each cost, and tags the first as `old`.
  Words make_history(Words const& costs) const {
    add_make_project();
    Words commits;
    for (auto const& cost : costs) {
      set_cost(cost);
      commits.push_back(commit("Cost " + cost));
    }
    git({"tag", "old", commits.front()});
    return commits;
  }
};

TEST_F(Bisect, FindsEveryStepAndNamesAllSuspectsBehindABrokenCommit) {
  auto const commits = make_history(
      {"1000", "1000", "1040", "1040", "broken", "1040", "-1", "broken", "1200", "1200"});
  auto const before = state();
  auto const results = results_of({"bisect", "old", "main", "--out", folder() / "steps.json"});
  EXPECT_EQ(state(), before);
  auto const& steps = results["steps"];
  ASSERT_EQ(steps.size(), 2) << steps;
  EXPECT_EQ(steps[0]["id"], "priced/x");
  EXPECT_EQ(steps[0]["commit"], commits[2]);
  EXPECT_EQ(steps[0]["subject"], "Cost 1040");
  EXPECT_EQ(steps[0]["verdict"], "slower");
  EXPECT_NEAR(steps[0]["ratio"]["estimate"], 1.04, 1e-9);
  EXPECT_FALSE(steps[0].contains("commits"));
  EXPECT_THAT(steps[1]["commits"], ElementsAre(commits[6], commits[7], commits[8]));
  for (char const* const format : {"table", "markdown", "html"}) {
    EXPECT_THAT(benchdock({"report", "steps.json", "--format", format}).out,
                AllOf(HasSubstr("2 steps in 9 commits"),
                      HasSubstr(commits[2].substr(0, 9) + " Cost 1040")));
  }
}

TEST_F(Bisect, FindsTheCommitThatMadeAnInstanceWrong) {
  std::string const wrong = "({ return api->fail(BD_WRONG, \"the sum is off\"); 1; })";
  auto const commits = make_history({"1000", "500", "500", "-1", "500", wrong, wrong, wrong});
  auto const steps = results_of({"bisect", "old..main"})["steps"];
  ASSERT_EQ(steps.size(), 2) << steps;
  EXPECT_EQ(steps[0]["verdict"], "faster");
  EXPECT_EQ(steps[1]["commit"], commits[5]);
  EXPECT_EQ(steps[1]["verdict"], "failed");
  EXPECT_EQ(steps[1]["message"], "wrong: the sum is off");
}

TEST_F(Bisect, AFailureThatWasMendedHidesNeitherASlowdownNorTheLastFailure) {
  auto const commits =
      make_history({"1000", "1000", "1000", "1000", "-1", "2000", "2000", "2000", "-1"});
  auto const steps = results_of({"bisect", "old", "main"})["steps"];
  ASSERT_EQ(steps.size(), 2) << steps;
  EXPECT_EQ(steps[0]["commit"], commits[8]);
  EXPECT_THAT(steps[1]["commits"], ElementsAre(commits[4], commits[5]));
  EXPECT_EQ(steps[1]["verdict"], "slower");
}

TEST_F(Bisect, FromAMergedBranchTheLineStartsAtItsMerge) {
  make_history({"1000"});
  git({"checkout", "-b", "topic"});
  set_cost("500");
  commit();
  git({"checkout", "main"});
  commit();
  git({"merge", "topic", "--message", "Merge"});
  EXPECT_THAT(here({"bisect", "topic", "main"}, 0).out, HasSubstr("no step in 1 commit"));
}

TEST_F(Bisect, BlamesAMergeForItsBranchAndStartsWhereTheBenchmarkDoes) {
  auto const start = commit();
  commit();
  add_make_project();
  commit();
  git({"checkout", "-b", "topic"});
  set_cost("2000");
  commit();
  git({"checkout", "main"});
  git({"merge", "--no-ff", "topic", "--message", "Merge"});
  commit();
  auto const steps = results_of({"bisect", start, "main"})["steps"];
  ASSERT_EQ(steps.size(), 1) << steps;
  EXPECT_EQ(steps[0]["subject"], "Merge");
}

TEST_F(Bisect, SaysSoIfThereIsNoStepOrOnlyASlide) {
  make_history({"1000", "1006", "1012", "1018", "1024", "1024"});
  EXPECT_EQ(results_of({"bisect", "HEAD~1", "HEAD"})["steps"], Json::array());
  EXPECT_THAT(here({"bisect", "old", "main"}, 0).out,
              HasSubstr("no step and 1 slow slide in 5 commits"));
  EXPECT_THAT(here({"bisect", "main", "old"}, 2).err, HasSubstr("give the older revision first"));
  here({"bisect", "main"}, 2);
}

TEST_F(Bisect, ResumesWithoutRepeatingAComparison) {
  auto const mark = (folder() / "mark").string();
  auto const commits = make_history(
      {"1000", "1000", "1000", "1000", "1000", "1000", "2000 /* stall */", "2000", "2000"});
  edit("benchdock.yaml", "build: {layouts: 1, command: 'if grep stall cost.h && ! test -e " + mark +
                             "; then touch " + mark + "; sleep 600; fi; make'}");
  Words const bisect{"bisect", "old", "main", "--out", folder() / "steps.json"};
  Running running(command(bisect + Words{"--time", "10ms"}, environment()), folder());
  ASSERT_TRUE(eventually([&] { return exists("mark"); }));
  kill(running.id(), SIGINT);
  EXPECT_EQ(running.wait().code, 128 + SIGINT);
  EXPECT_EQ(Json::parse(read("steps.json"))["complete"], false);

  EXPECT_THAT(
      here({"bisect", "old", "main~1", "--resume", "--out", folder() / "steps.json"}, 2).err,
      HasSubstr("other commits"));
  EXPECT_THAT(here(bisect + Words{"--resume"}, 0).err,
              AllOf(HasSubstr("resuming"), Not(HasSubstr("comparing " + commits[0].substr(0, 9)))));
  auto const results = Json::parse(read("steps.json"));
  EXPECT_EQ(results["complete"], true);
  ASSERT_EQ(results["steps"].size(), 1);
  EXPECT_EQ(results["steps"][0]["commit"], commits[6]);
}

}  // namespace
