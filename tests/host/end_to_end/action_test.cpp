// The script of the GitHub Action, in a clone that is made as a runner makes it.
#include "repository.hpp"

namespace {

class Action : public RepositoryTest {
 protected:
  /// The base moves on by `later` commits after the pull request's merge commit was made.
  void open_pull_request(std::string const& cost, int later = 0) {
    add_make_project();
    commit();
    git({"checkout", "-b", "topic"});
    set_cost(cost);
    commit();
    git({"checkout", "-b", base, "main"});
    commit("::error::<img src=x> @all");
    git({"checkout", "--detach"});
    git({"merge", "--no-ff", "topic", "--message", "Merge"});
    git({"update-ref", "refs/pull/1/merge", "HEAD"});
    git({"checkout", base});
    for (int i = 0; i < later; ++i) {
      set_cost("9000");
      commit();
    }

    create_directory(folder() / (current = "runner"));
    git({"init"});
    git({"remote", "add", "origin", "file://" + (folder() / top).string()});
    git({"fetch", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge"});
    git({"checkout", "--force", "refs/remotes/pull/1/merge"});
  }

  std::string run_action(int code, std::string const& arguments = "",
                         Words const& variables = {}) const {
    return execute(Words{"env"} + environment() + variables +
                       Words{"PATH=" + program().parent_path().string() + ":" + std::getenv("PATH"),
                             "GITHUB_ACTIONS=true",
                             "GITHUB_STEP_SUMMARY=" + (folder() / "summary").string(),
                             "BENCHDOCK_BASE=" + base,
                             "BENCHDOCK_ARGUMENTS=--time '10 ms' " + arguments,
                             "BENCHDOCK_REPORT=" + (folder() / "report").string(),
                             source_folder() / "scripts/compare-change"},
                   code)
        .out;
  }

  std::string base = "release/$(touch${IFS}hit)";
};

TEST_F(Action, ASlowerPullRequestFailsAgainstItsMergeBaseAndItsTextStaysText) {
  open_pull_request("2000", 3);
  auto const log = lines_of(run_action(3, "--label $(touch${IFS}hit)"));
  EXPECT_THAT(read("summary"), AllOf(HasSubstr("**2.00x slower"), HasSubstr("<img src=x> @all`")));
  EXPECT_THAT(read("report/report.html"), HasSubstr("2.00x slower"));
  EXPECT_FALSE(exists("runner/hit"));
  ASSERT_THAT(log.front(), testing::StartsWith("::stop-commands::"));
  EXPECT_EQ(log.back(), log.front().substr(15) + "::");
}

TEST_F(Action, AHarmlessPullRequestPasses) {
  open_pull_request("(999 + 1)");
  run_action(0);
  EXPECT_THAT(read("summary"), HasSubstr("1 unchanged"));
  base = "no:such";
  EXPECT_THAT(run_action(2), HasSubstr("expected a branch"));
  base = "gone";
  EXPECT_THAT(run_action(2), HasSubstr("no merge base with gone"));
}

TEST_F(Action, ACheckoutOfTheBaseItselfIsRefused) {
  open_pull_request("2000");
  git({"fetch", "--depth=1", "origin", base});
  git({"checkout", "--force", "FETCH_HEAD"});
  EXPECT_THAT(run_action(2), HasSubstr("no change to judge"));
}

TEST_F(Action, AFailedBuildIsShownInTheSummary) {
  open_pull_request("no_such_name");
  run_action(2);
  EXPECT_THAT(read("summary"), AllOf(HasSubstr("could not compare"), HasSubstr("no_such_name")));
}

TEST_F(Action, ASummaryStaysSmallWhateverABuildPrints) {
  open_pull_request("2000");
  edit("Makefile",
       "all:\n\tfor i in 1 2 3; do head -c 900000 /dev/zero | tr '\\0' x; echo; done; false\n");
  run_action(2, "--filter '" + std::string(100'000, 'x') + "'");
  EXPECT_THAT(read("summary"),
              AllOf(HasSubstr("could not compare"), testing::SizeIs(testing::Lt(65'000))));
}

TEST_F(Action, ACheckoutOfAnotherUserIsTrusted) {
  open_pull_request("2000");
  run_action(3, "", {"GIT_TEST_ASSUME_DIFFERENT_OWNER=1"});
}

TEST_F(Action, AWholeHistoryNeedsNoRightToFetch) {
  open_pull_request("2000");
  git({"fetch", "--unshallow", "origin", "+refs/heads/*:refs/remotes/origin/*",
       "+refs/pull/1/merge:refs/remotes/pull/1/merge"});
  git({"remote", "set-url", "origin", "file://" + (folder() / "refused").string()});
  run_action(3);
}

TEST_F(Action, ATrailerDeepInAShallowCloneIsRead) {
  add_make_project();
  commit();
  git({"checkout", "-b", "topic"});
  set_cost("2000");
  commit("Check more\n\nBenchdock-Accept: priced/x 2x checks more");
  for (int i = 0; i < 5; ++i) commit();
  git({"checkout", "--detach", "main"});
  git({"merge", "--no-ff", "topic", "--message", "Merge"});
  git({"branch", "merged"});
  git({"clone", "--depth=1", "--branch=merged", "file://" + (folder() / top).string(),
       "../runner"});
  current = "runner";
  base = "main";
  run_action(0);
}

TEST_F(Action, AMergeRequestFromAForkIsNotComparedWithTheForksStaleBranch) {
  add_make_project();
  set_cost("3000");
  commit();
  git({"checkout", "-b", "topic"});
  set_cost("1000");
  auto const upstream = commit("Upstream has this, and the fork's main has not");
  set_cost("2000");
  commit();
  git({"clone", "--depth=1", "file://" + (folder() / top).string(), "../runner"});
  current = "runner";
  base = "main";
  run_action(
      3, "",
      {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + upstream});
}

}  // namespace
