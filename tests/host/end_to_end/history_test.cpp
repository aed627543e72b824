// `history` on real repositories. tests/host/engine/history_test.cpp counts its errors.
#include <csignal>

#include "repository.hpp"

namespace {

using testing::IsEmpty;

/// The project is a script that prints a time for each line of the file `costs`. Its build fails if
/// a cost is `broken`.
class History : public RepositoryTest {
 protected:
  History() {
    edit("b", "#!/bin/sh\n! grep -q crash costs && sed 's/$/.000 ns/' costs\n");
    permissions(folder() / top / "b", std::filesystem::perms::owner_all);
    set_manifest();
  }

  void set_manifest(std::string const& more = "", std::string const& build = "true") const {
    edit("benchdock.yaml",
         R"(programs: [{path: b, figures: [{match: '^(?P<case>\w+): (?P<value>\S+)', unit: ns}]}])"
         "\nbuild: {command: '" +
             build + "; ! grep broken costs'}\n" + more + "\n");
  }

  /// Makes a commit for each text, in which a semicolon ends a line.
  void add_commits(Words const& texts) {
    for (auto text : texts) {
      auto const subject = "Costs " + text;
      std::ranges::replace(text, ';', '\n');
      edit("costs", text + "\n");
      commits.push_back(commit(subject));
    }
  }

  Words history(Words const& more = {}, std::string const& store = "store") const {
    return Words{"history", commits.front() + "..main", "--store", folder() / store} + more;
  }

  std::size_t comparisons_of(Words const& words) const {
    return std::ranges::count_if(lines_of(here(words, 0).err), [](std::string const& line) {
      return line.starts_with("comparing ") || line.starts_with("confirming ");
    });
  }

  static std::vector<double> curve(Json const& results, std::string const& id) {
    std::vector<double> ratios;
    for (auto const& own : results["history"]) {
      for (auto const& point : own["id"] == id ? own["points"] : Json::array())
        ratios.push_back(std::round(point["ratio"]["estimate"].get<double>() * 1000) / 1000);
    }
    return ratios;
  }

  Json reported(Words const& paths = {"store"}) const {
    return benchdock(Words{"report", "--format=json"} + paths).json();
  }

  Words commits;
};

TEST_F(History, NamesEachStepAndMeasuresNothingTwice) {
  add_commits({"a: 100", "a: 100", "a: 130", "broken", "a: 130", "broken", "a: 65"});
  edit("costs", "a: 91\n");
  commits.push_back(commit("Check <b>more</b>\n\nBenchdock-Accept: b/a 1.5x checks its input"));
  auto const before = state();
  auto const results = results_of(history());
  EXPECT_EQ(state(), before);
  EXPECT_THAT(curve(results, "b/a"), ElementsAre(1, 1, 1.3, 1.3, 0.65, 0.91));
  EXPECT_EQ(results["history"][0]["points"][1]["ratio"],
            Json({{"estimate", 1}, {"low", 1}, {"high", 1}}));
  auto const& steps = results["steps"];
  ASSERT_EQ(steps.size(), 3) << steps;
  EXPECT_EQ(steps[0]["commit"], commits[2]);
  EXPECT_THAT(steps.dump(), Not(HasSubstr("no fresh rounds")));
  EXPECT_THAT(steps[1]["commits"], ElementsAre(commits[5], commits[6]));
  EXPECT_EQ(steps[2]["accepted"], "checks its input");

  EXPECT_THAT(here(history(), 0).err, IsEmpty());
  auto const again = reported();
  EXPECT_EQ(again["steps"], steps);
  EXPECT_EQ(again["history"], results["history"]);
  for (char const* const format : {"table", "markdown", "comment", "html"}) {
    EXPECT_THAT(benchdock({"report", "store", "--format", format}).out,
                AllOf(HasSubstr("3 steps in 7 commits; 2 commits skipped"),
                      HasSubstr("accepted: checks its input"), Not(HasSubstr(folder().string()))));
  }
  EXPECT_THAT(benchdock({"report", "store", "--format=csv"}).out, HasSubstr(",faster\n"));
  EXPECT_THAT(benchdock({"report", "store", "--format=junit"}, 2).err, HasSubstr("only ratios"));
}

TEST_F(History, FollowsInstancesThatAreAddedRemovedOrRenamed) {
  add_commits({"old: 100;gone: 100", "old: 200;gone: 100", "old: 200;late: 100",
               "new: 400;late: 100", "new: 400;late: 50;gone: 300"});
  set_manifest("gate: [{case: b/new, was: b/old}]\nbenchmarks: [b/new, b/gone, b/late]");
  auto const results = results_of(history());
  EXPECT_THAT(curve(results, "b/new"), ElementsAre(1, 2, 2, 4, 4));
  EXPECT_THAT(curve(results, "b/late"), ElementsAre(1, 1, 0.5));
  EXPECT_THAT(curve(results, "b/gone"), ElementsAre(1, 1, 3));
  EXPECT_EQ(results["history"][0]["id"], "b/new");
  EXPECT_EQ(results["steps"][0]["id"], "b/new");
  EXPECT_EQ(comparisons_of(history()), 0);
  EXPECT_THAT(curve(results_of(history({"--filter=b/new"})), "b/new"), ElementsAre(1, 2, 2, 4, 4));
}

TEST_F(History, AFailureIsAStepUntilItIsMended) {
  add_make_project();
  for (char const* const cost : {"1000", "-1", "-2", "2000", "-1"}) {
    set_cost(cost);
    commits.push_back(commit());
  }
  auto const results = results_of(history());
  EXPECT_THAT(curve(results, "priced/x"), ElementsAre(1, 2));
  ASSERT_EQ(results["steps"].size(), 2) << results["steps"];
  EXPECT_THAT(results["steps"][0]["commits"], ElementsAre(commits[1], commits[2], commits[3]));
  EXPECT_THAT(results["steps"][0]["reached_by"], Not(IsEmpty()));
  EXPECT_EQ(results["steps"][1]["verdict"], "failed");
}

TEST_F(History, FindsASlideThatEveryGatePassed) {
  for (int cost = 1000; cost <= 1040; cost += 5) add_commits({"a: " + std::to_string(cost)});
  auto const results = results_of(history());
  EXPECT_THAT(results["steps"], IsEmpty());
  ASSERT_EQ(results["slides"].size(), 1);
  EXPECT_EQ(results["slides"][0]["commits"], 8);
  EXPECT_NEAR(results["slides"][0]["ratio"]["estimate"], 1.04, 1e-9);
  EXPECT_EQ(reported()["slides"], results["slides"]);
}

TEST_F(History, AMetricHasItsOwnCurveAndSteps) {
  edit("b", "#!/bin/sh\necho 'a: 100.000'; cat costs\n");
  edit("benchdock.yaml", R"(programs: [{path: b, figures: [{match: '^a: (?P<value>\S+)', unit: ns},
    {match: '^(?P<value>\d+)$', metric: hits, better: higher}]}])");
  add_commits({"10", "10", "5", "5", "0"});
  auto const results = results_of(history());
  EXPECT_EQ(results["history"][0]["metric"], "hits");
  EXPECT_THAT(curve(results, "b/main"), ElementsAre(1, 1, 0.5, 0.5, 1, 1, 1, 1, 1));
  ASSERT_EQ(results["steps"].size(), 2);
  EXPECT_EQ(results["steps"][1]["verdict"], "worse");
}

TEST_F(History, ARewrittenHistoryKeepsTheLinksThatStillHold) {
  add_commits({"a: 100", "a: 100", "a: 100", "a: 200"});
  here(history(), 0);
  git({"reset", "--hard", "HEAD~1"});
  add_commits({"a: 100;b: 1"});
  EXPECT_EQ(comparisons_of(history()), 1);
  for (auto const& results : {results_of(history()), reported()}) {
    EXPECT_THAT(curve(results, "b/a"), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(results["steps"], IsEmpty());
  }
  git({"reset", "--hard", commits[3]});
  EXPECT_EQ(comparisons_of(history()), 0);
  EXPECT_THAT(curve(reported(), "b/a"), ElementsAre(1, 1, 1, 2));
}

TEST_F(History, ARangeFromAMergedBranchStartsAtTheMerge) {
  add_commits({"a: 100"});
  git({"checkout", "-b", "side"});
  add_commits({"a: 200"});
  git({"checkout", "main"});
  git({"merge", "--no-ff", "side", "--message", "Merge"});
  commit();
  here(history(), 0);
  EXPECT_EQ(comparisons_of({"history", "side", "--store", folder() / "store"}), 0);
  EXPECT_THAT(curve(reported(), "b/a"), ElementsAre(1, 2, 2));
}

TEST_F(History, AFilterHidesNothingFromLaterCommands) {
  add_commits({"a: 100", "a: 200", "a: 400", "a: 400;late: 100", "a: 400;late: 100;"});
  here(history({"--filter=b/late"}), 0);
  EXPECT_EQ(comparisons_of(history({"--filter=b/late"})), 0);
  EXPECT_THAT(curve(results_of(history()), "b/a"), ElementsAre(1, 2, 4, 4, 4));
  EXPECT_EQ(reported()["steps"].size(), 2);
  EXPECT_THAT(here(history({"--filter=b/none"}), 2).err, HasSubstr("matches nothing"));
}

TEST_F(History, AFailureOfTheMachineIsNotKeptForGood) {
  edit("b", "#!/bin/sh\nsed 's/$/.000 ns/' costs\ntest -e " + (folder() / "tool").string() + "\n");
  add_commits({"a: 100", "a: 200", "a: 200;", "a: 200;;"});
  EXPECT_THAT(here(history(), 0).out, HasSubstr("b/a has no curve"));
  write("tool", "");
  EXPECT_THAT(curve(results_of(history()), "b/a"), ElementsAre(1, 2, 2, 2));
  EXPECT_EQ(comparisons_of(history()), 0);
  EXPECT_EQ(reported()["steps"].size(), 1);
}

TEST_F(History, RulesThatAreAddedLaterTakeEffect) {
  add_commits({"old: 100", "old: 120", "new: 240"});
  set_manifest("gate: [{case: b/*, threshold: 50%}]");
  EXPECT_THAT(results_of(history())["steps"], IsEmpty());
  set_manifest(
      "gate: [{case: b/*, threshold: 50%}, {case: b/old, threshold: 1%}, {case: b/new, was: "
      "b/old}]");
  auto const results = results_of(history());
  EXPECT_THAT(curve(results, "b/new"), ElementsAre(1, 1.2, 2.4));
  EXPECT_EQ(results["steps"].size(), 2);
}

TEST_F(History, ALastCommitThatDoesNotLoadIsSteppedOver) {
  add_commits({"a: 100", "a: 200", "crash"});
  EXPECT_THAT(here(history(), 0).out, HasSubstr("1 step in 2 commits; 1 commit skipped"));
}

TEST_F(History, ALinkUnderOtherConditionsIsMeasuredAgain) {
  add_commits({"a: 100;b: 100", "a: 104;b: 104"});
  here(history(), 0);
  set_manifest("gate: [{case: b/later, threshold: 5%}]");
  EXPECT_EQ(comparisons_of(history({"--fail-on=none", "--timeout=99s"})), 0);

  set_manifest("gate: [{case: b/a, threshold: 5%}]");
  EXPECT_THAT(here(history(), 0).err,
              AllOf(HasSubstr("threshold for b/a"), HasSubstr("1 instance")));
  auto const results = results_of(history());
  ASSERT_EQ(results["steps"].size(), 1);
  EXPECT_EQ(results["steps"][0]["id"], "b/b");
  EXPECT_FALSE(results.contains("warnings"));

  set_manifest("", "sed -i s/104/150/ costs");
  auto const other = results_of(history());
  EXPECT_THAT(other["warnings"].dump(), HasSubstr("build: command"));
  EXPECT_THAT(curve(other, "b/a"), ElementsAre(1, 1.5));

  set_manifest();
  EXPECT_EQ(comparisons_of(history()), 0);
  EXPECT_THAT(curve(reported(), "b/a"), ElementsAre(1, 1.04));
}

TEST_F(History, TheStoresOfShardsAreJoinedByCopying) {
  add_commits({"a: 100", "a: 200", "a: 200", "a: 200", "a: 100"});
  here(history({"--shard=1/3"}), 0);
  here(history({"--shard=3/3"}, "third"), 0);
  auto const apart = reported({"store", "third"});
  EXPECT_EQ(apart["history"].size(), 2);
  EXPECT_EQ(apart["timeline"]["gaps"], 1);
  std::filesystem::copy(folder() / "third", folder() / "store");
  EXPECT_EQ(comparisons_of(history({"--jobs=2"})), 1);
  EXPECT_THAT(curve(reported(), "b/a"), ElementsAre(1, 2, 2, 2, 1));
}

TEST_F(History, ItCarriesOnAfterAKillOrABudget) {
  auto const mark = (folder() / "mark").string();
  edit("b", "#!/bin/sh\nif grep -q stall costs && ! test -e " + mark + ".done; then touch " + mark +
                "; sleep 600; fi\nsed 's/$/.000 ns/' costs\n");
  add_commits({"a: 100", "a: 200", "a: 200;stall", "a: 200"});
  Running running(command(history({"--time=10ms"}), environment()), folder());
  ASSERT_TRUE(eventually([&] { return exists("mark"); }));
  kill(running.id(), SIGINT);
  EXPECT_EQ(running.wait().code, 128 + SIGINT);
  EXPECT_EQ(results_of(history({"--budget=1s"}))["complete"], false);

  write("mark.done", "");
  EXPECT_THAT(curve(results_of(history()), "b/a"), ElementsAre(1, 2, 2, 2));
}

TEST_F(History, AnInterruptedLinkKeepsItsFinishedInstances) {
  add_commits({"a: 100;b: 100", "a: 100;b: 100;"});
  here(history({"--filter=b/a"}), 0);
  auto const file = std::filesystem::directory_iterator(folder() / "store")->path();
  auto link = Json::parse(read_text(file));
  link["complete"] = false;
  link["link"].erase("probes");
  link["link"].erase("filters");
  write(file.string(), link.dump(2));
  EXPECT_THAT(here(history(), 0).err, HasSubstr("1 commit, 1 instance"));
  EXPECT_EQ(reported()["history"].size(), 2);
}

TEST_F(History, BadInputIsNamedAndADamagedLinkIsMadeAgain) {
  add_commits({"broken", "broken;", "a: 100", "a: 100"});
  EXPECT_THAT(here({"history", "main~1..main"}, 2).err, HasSubstr("--store"));
  EXPECT_THAT(here(history({"--filter=b/none"}), 2).err, HasSubstr("matches nothing"));
  EXPECT_THAT(here({"history", "main~3..main~2", "--store", folder() / "store"}, 2).err,
              HasSubstr("no two commits could be compared"));
  EXPECT_TRUE(is_empty(folder() / "store"));
  EXPECT_THAT(here(history(), 0).out, HasSubstr("2 commits skipped"));
  EXPECT_THAT(here(history(), 0).err, IsEmpty());
  write(std::filesystem::directory_iterator(folder() / "store")->path().string(), "<<<<<<< ours\n");
  auto const results = results_of(history());
  EXPECT_THAT(results["warnings"].dump(), HasSubstr("is damaged"));
  EXPECT_THAT(curve(results, "b/a"), ElementsAre(1, 1));
}

TEST_F(History, SavedComparisonsThatShareCommitsAreAHistoryToo) {
  add_commits({"a: 100", "a: 100", "a: 130", "a: 130"});
  Words report{"report"};
  for (std::size_t const i : {3, 1, 2}) {
    report.push_back(folder() / (std::to_string(i) + ".json"));
    here({"compare", commits[i - 1], commits[i], "--fail-on=none", "--out", report.back()}, 0);
  }
  EXPECT_THAT(benchdock(report).out, AllOf(HasSubstr(commits[2].substr(0, 9) + " Costs a: 130"),
                                           HasSubstr("no fresh rounds have confirmed it"),
                                           HasSubstr("1 step in 3 commits")));
}

}  // namespace
