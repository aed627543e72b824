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

  std::string run_action(int code, std::string const& arguments = "") const {
    return execute(Words{"env"} + environment() +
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

}  // namespace
