// The gate as a team uses it: rules, renames, trailers, and changes to the rules themselves.
#include "repository.hpp"

namespace {

using testing::IsEmpty;
using testing::StartsWith;

/// The project is a script that prints a time for each line of the file `costs`.
class Team : public RepositoryTest {
 protected:
  Team() {
    edit("b", "#!/bin/sh\nsed 's/$/.000 ns/' costs\n");
    permissions(folder() / top / "b", std::filesystem::perms::owner_all);
    set_costs("Parse: 400\nPrint: 400\nNetwork: 400\n");
    git({"remote", "add", "origin", "."});
  }

  void set_costs(std::string const& lines) const { edit("costs", lines); }

  void set_manifest(std::string const& more = "") const {
    edit("benchdock.yaml",
         R"(programs: [{path: b, figures: {match: '^(?P<case>\w+): (?P<value>\S+)', unit: ns}}])"
         "\n" +
             more + "\n");
  }

  void adopt(std::string const& more = "") const {
    set_manifest(more);
    commit();
  }

  Json gate_of(Words const& arguments, int code) const {
    return results_of(Words{"compare"} + arguments, code)["gate"];
  }

  /// Commits to a branch, runs the team's one CI job on it, and returns the job's comment.
  std::string push(std::string const& message, int code) const {
    git({"checkout", "-B", "topic"});
    commit(message);
    execute(Words{"env"} + environment() +
                Words{"PATH=" + program().parent_path().string() + ":" + std::getenv("PATH"),
                      "BENCHDOCK_BASE=main", "BENCHDOCK_ARGUMENTS=--time 10ms --threshold 5%",
                      "BENCHDOCK_REPORT=" + (folder() / "report").string(),
                      source_folder() / "scripts/compare-change"},
            code);
    return read("report/comment.md");
  }

  void merge() const {
    git({"checkout", "main"});
    git({"merge", "--no-ff", "topic", "--message", "Merge"});
  }
};

TEST_F(Team, AMonthNeedsNoEditOfTheJob) {
  commit("Start");
  set_manifest();
  EXPECT_THAT(push("Adopt benchdock", 0),
              StartsWith("### The gate passed, at a threshold of 5%\n"));
  merge();

  set_costs("Parse: 400\nRender: 400\nNetwork: 400\n");
  EXPECT_THAT(push("Rename", 3), HasSubstr("Benchdock-Accept: b/Print removed REASON"));
  set_manifest("gate: [{case: b/Render, was: b/Print}]");
  EXPECT_THAT(push("Say so", 0), AllOf(HasSubstr("`was b/Print`"), Not(HasSubstr("loosens"))));
  merge();

  set_costs("Parse: 400\nRender: 400\nNetwork: 900\n");
  set_manifest("gate: [{case: b/Render, was: b/Print}, {case: '*/Net*', advisory: true}]");
  EXPECT_THAT(
      push("The network is flaky", 0),
      AllOf(HasSubstr("this change loosens its rules"),
            HasSubstr("it lets any verdict pass for b/Network"), HasSubstr("2.25x slower")));
  merge();

  set_costs("Parse: 600\nRender: 400\nNetwork: 1500\n");
  auto const failing = push("Validate the input", 3);
  auto const start = failing.find("Benchdock-Accept");
  auto const trailer = failing.substr(start, failing.find("REASON") - start);
  EXPECT_THAT(trailer, StartsWith("Benchdock-Accept: b/Parse 1.6"));
  EXPECT_THAT(failing, AllOf(StartsWith("### The gate failed"), Not(HasSubstr("loosens"))));
  EXPECT_THAT(
      push("Accept it\n\n" + trailer + "validates its input now", 0),
      AllOf(HasSubstr("1 change accepted"), HasSubstr("`accepted: validates its input now`")));
  merge();

  set_costs("Parse: 720\nRender: 400\nNetwork: 1500\n");
  EXPECT_THAT(push("Validate it twice", 3), HasSubstr("1.20x slower"));
}

TEST_F(Team, APatternThatNoLongerFindsTheSlowCaseLoosensTheGate) {
  adopt();
  set_costs("Parse: 400\nPrint: 400\nNetwork: 900\n");
  edit("benchdock.yaml",
       R"(programs: [{path: b, figures: {match: '^(?P<case>P\w+): (?P<value>\S+)', unit: ns}}])");
  EXPECT_THAT(gate_of({"HEAD"}, 0)["loosened"], ElementsAre("it changes or drops a figure of b"));
}

TEST_F(Team, ACommandThatMayNowFailLoosensTheGate) {
  adopt("commands: [{name: idle, command: 'true'}]");
  set_manifest("commands: [{name: idle, command: 'true', ignore_failure: true}]");
  EXPECT_THAT(gate_of({"HEAD", "--fail-on=none"}, 0)["loosened"],
              ElementsAre(HasSubstr("the check of the exit code of")));
}

TEST_F(Team, ATrailerThatIsMalformedOrOfNoUseIsReported) {
  adopt();
  set_costs("Parse: 800\nPrint: 400\nNetwork: 400\n");
  commit(
      "Change\n\nBenchdock-Accept: b/Parse 1.5x too little\nBenchdock-Accept: b/Parse 3 no x\n"
      "benchdock-accept: b/Pars 3x a typo\nBenchdock-Accept: b/Print 3x needless");
  auto const gate = gate_of({"HEAD~1"}, 3);
  EXPECT_EQ(gate["outcome"], "failed");
  EXPECT_THAT(gate["reasons"].get<Words>(),
              ElementsAre(AllOf(StartsWith("b/Parse is 100% slower, and its threshold is 1%"),
                                HasSubstr("1.5x too little"))));
  EXPECT_THAT(gate["notes"].get<Words>(), ElementsAre(HasSubstr("is malformed: expected a limit"),
                                                      HasSubstr("matches no instance"),
                                                      HasSubstr("matches no change that fails")));
  EXPECT_EQ(gate_of({"HEAD~1", "--accept", "b/P* 110% why"}, 0)["outcome"], "passed");
  EXPECT_THAT(here({"compare", "HEAD~1", "--accept", "b/Parse 2x"}, 2).err,
              HasSubstr("expected a reason"));
}

TEST_F(Team, ATrailerHoldsOnlyForTheSidesThatHaveItsCommit) {
  adopt();
  set_costs("Parse: 800\nPrint: 400\nNetwork: 400\n");
  commit();
  commit("Accept\n\nBenchdock-Accept: b/Parse 2x why");
  EXPECT_THAT(gate_of({"HEAD~2", "HEAD~1", "HEAD"}, 3)["reasons"].get<Words>(),
              ElementsAre(StartsWith("b/Parse in HEAD~1 is")));
}

TEST_F(Team, AnAcceptanceLastsThroughShardsAndCanBeAddedOnResuming) {
  adopt();
  set_costs("Parse: 800\nPrint: 400\nNetwork: 400\n");
  commit();
  auto const out = (folder() / "out.json").string();
  here({"compare", "main~1", "--out", out}, 3);
  git({"commit", "--amend", "--message", "Change\n\nBenchdock-Accept: b/Parse 2x why"});
  EXPECT_THAT(here({"compare", "main~1", "--out", out, "--resume"}, 0).err, HasSubstr("resuming"));

  for (std::string const shard : {"1", "2"})
    here({"compare", "main~1", "--shard", shard + "/2", "--out", out + shard}, 0);
  EXPECT_THAT(benchdock({"merge", out + "1", out + "2", "--out", out}).err,
              HasSubstr("1 change accepted"));
  EXPECT_FALSE(Json::parse(read("out.json"))["gate"].contains("notes"));
  for (auto const* const format :
       {"table", "markdown", "comment", "html", "csv", "junit", "gbench"})
    EXPECT_THAT(benchdock({"report", out, "--format", format}).out, HasSubstr("passed")) << format;
  EXPECT_THAT(benchdock({"report", out, "--format", "junit"}).out, Not(HasSubstr("<failure")));
}

TEST_F(Team, ARenamedCaseIsSelectedByItsNewNameAndStillJudged) {
  adopt();
  set_costs("Parse: 400\nRender: 800\nNetwork: 400\n");
  set_manifest("gate: [{case: b/Draw, was: b/Print}, {case: b/Render, was: b/Draw}]");
  auto const comparisons =
      results_of({"compare", "HEAD", "--filter", "b/Render"}, 3)["comparisons"];
  ASSERT_EQ(comparisons.size(), 1);
  EXPECT_EQ(comparisons[0]["baseline"], "b/Print");
  EXPECT_EQ(comparisons[0]["verdict"], "slower");
  here({"compare", "HEAD", "--exclude", "b/Render"}, 0);

  // Once the baseline has the new name, the old one is free again.
  commit();
  set_costs("Parse: 400\nRender: 800\nNetwork: 400\nPrint: 100\n");
  here({"compare", "HEAD"}, 0);
}

TEST_F(Team, SavedResultsFollowTheRulesToo) {
  adopt();
  here({"run", "benchdock.yaml", "--out", "../old.json"}, 0);
  set_costs("Parse: 800\nRender: 400\nNetwork: 800\n");
  set_manifest("gate: [{case: b/Render, was: b/Print}, {case: b/Network, threshold: 150%}]");
  here({"run", "benchdock.yaml", "--out", "../new.json"}, 0);
  Words const files{"../old.json", "../new.json", "--manifest", "benchdock.yaml"};
  EXPECT_THAT(gate_of(files, 3)["reasons"].get<Words>(), ElementsAre(StartsWith("b/Parse is")));
  gate_of(files + Words{"--accept", "b/Parse 2x why"}, 0);
}

TEST_F(Team, EachWayToLoosenTheRulesIsNamed) {
  edit("rules.yaml", "metrics: {peak_memory: 50%}");
  adopt("include: rules.yaml");
  auto const loosened_by = [&](std::string const& rules) {
    edit("rules.yaml", rules);
    return gate_of({"HEAD"}, 0).value("loosened", Words{});
  };
  EXPECT_THAT(loosened_by("metrics: {peak_memory: 40%}\nsettings: {threshold: 0.5%}"), IsEmpty());
  EXPECT_THAT(loosened_by("settings: {threshold: 20%}"),
              ElementsAre("it raises the threshold from 1% to 20% for b/Network and 2 more",
                          "it drops peak_memory from b/Network and 2 more"));
  EXPECT_THAT(
      loosened_by("metrics: {peak_memory: 60%}\nbenchmarks: [b/P*]\n"
                  "gate: [{case: b/Parse, max_hidden: 30%, fail_on: [failed, slower, worse]}]"),
      testing::UnorderedElementsAre(
          "it no longer selects b/Network", "it lets removed pass for b/Parse",
          "it raises max_hidden from 10% to 30% for b/Parse",
          "it raises the threshold of peak_memory from 50% to 60% for b/Parse and 1 more"));
}

}  // namespace
