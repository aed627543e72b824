// Sides that are revisions: which files each one gets, and that the repository is left alone.
#include <csignal>

#include "repository.hpp"

namespace {

using Revisions = RepositoryTest;

TEST_F(Revisions, OneAloneIsComparedWithTheWorkingTreeWhichStaysAsItIs) {
  add_make_project();
  auto const base = commit("The base");
  edit("new file.h", "#define COST 2000\n");
  edit("cost.h", "#include \"new file.h\"\n");
  git({"add", "cost.h"});
  auto const before = state();
  auto const results = results_of({"compare", "main"}, 3);
  EXPECT_EQ(state(), before);
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 2, 1e-9);
  auto const& revisions = results["context"]["revisions"];
  EXPECT_EQ(revisions[0]["label"], "main");
  EXPECT_EQ(revisions[0]["commit"], base);
  EXPECT_EQ(revisions[0]["subject"], "The base");
  EXPECT_THAT(revisions[0]["date"].get<std::string>(), HasSubstr("T"));
  EXPECT_EQ(revisions[1]["uncommitted"], true);
}

TEST_F(Revisions, RangesAreReadAsGitReadsThem) {
  add_make_project();
  commit();
  git({"checkout", "-b", "a=b"});
  set_cost("2000");
  commit();
  git({"checkout", "main"});
  set_cost("4000");
  commit();
  git({"checkout", "--detach"});
  set_cost("8000");
  EXPECT_NEAR(ratio_of({"git:main..a=b"}), 0.5, 1e-9);
  EXPECT_NEAR(ratio_of({"git:main...a=b"}), 2, 1e-9);
  EXPECT_NEAR(ratio_of({"git:a=b..."}), 8, 1e-9);
  EXPECT_NEAR(ratio_of({"main~1.."}), 8, 1e-9);
  EXPECT_THAT(here({"compare", "one=HEAD~1", "git:a=b", "main", "git:."}, 3).out,
              AllOf(HasSubstr("against one"), HasSubstr("8.00x slower")));
  here({"compare", "x=main..HEAD"}, 2);
}

TEST_F(Revisions, ANameIsNeverAnOptionOrShellSyntax) {
  add_make_project();
  commit();
  git({"branch", "$(touch${IFS}hit);'`x`"});
  EXPECT_NEAR(ratio_of({"$(touch${IFS}hit);'`x`", "--measure=all"}), 1, 1e-9);
  auto const before = state();
  for (char const* const name :
       {"git:--output=hit", "git:--all", "git:main..--output=hit", "^main", "HEAD:cost.h"})
    EXPECT_THAT(here({"compare", name}, 2).err, HasSubstr("no revision"));
  EXPECT_THAT(here({"compare", "mian"}, 2).err, HasSubstr("did you mean \"main\""));
  EXPECT_EQ(state(), before);
  EXPECT_FALSE(exists(top + "/hit"));
}

TEST_F(Revisions, AWordThatIsBothAPathAndARevisionIsRefused) {
  add_make_project();
  commit();
  git({"branch", "bench"});
  edit("main", "text");
  edit("bench/suite.c", read_text(folder() / top / "suite.c"));
  edit("bench/cost.h", "#define COST 2000\n");
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("git:main"));
  EXPECT_THAT(here({"compare", "HEAD", "new=bench"}, 2).err,
              AllOf(HasSubstr("\"git:bench\""), HasSubstr("\"./bench\"")));
  EXPECT_NEAR(ratio_of({"git:bench", "./bench"}), 2, 1e-9);
}

TEST_F(Revisions, GitAnswersForEachRevisionInItsCopy) {
  add_source();
  edit("benchdock.yaml", "build: {layouts: 1, command: sh build.sh}");
  auto const answers = (folder() / "answers").string();
  edit("build.sh", "echo $(git describe --dirty) $(git rev-parse HEAD) >>" + answers +
                       "\n$CC -shared -fPIC suite.c -o suite.so");
  auto const first = commit();
  git({"tag", "--annotate", "--message", "One", "v1"});
  auto const second = commit();
  git({"tag", "--annotate", "--message", "Two", "v2"});
  set_cost("(999 + 1)");
  auto const before = state();
  here({"compare", "v1", "main", "git:."}, 0);
  EXPECT_EQ(state(), before);
  git({"tag", "--delete", "v2"});
  git({"tag", "--annotate", "--message", "Three", "v3"});
  here({"compare", "main", "main"}, 0);
  EXPECT_THAT(lines_of(read("answers")),
              ElementsAre("v1 " + first, "v2 " + second, "v2-dirty " + second, "v3 " + second));
}

TEST_F(Revisions, AnEditedScriptKeepsItsModeWhereGitIgnoresModes) {
  add_make_project();
  edit("benchdock.yaml", "build: {layouts: 1, command: ./build.sh}");
  edit("build.sh", "#!/bin/sh\nmake\n");
  git({"config", "core.fileMode", "false"});
  git({"add", "--chmod=+x", "build.sh"});
  commit();
  edit("build.sh", "#!/bin/sh\necho '#define COST 2000' >cost.h; make\n");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
}

TEST_F(Revisions, FilesThatBecomeFoldersOrLinksAreTakenAsTheyAre) {
  add_make_project();
  edit("cost.h",
       "#if __has_include(\"gone/a.h\")\n#include \"gone/a.h\"\n#else\n"
       "#include \"link/a.h\"\n#endif\n");
  edit("gone/a.h", "#define COST 1000\n");
  edit("link/a.h", "#define COST 2000\n");
  edit("folder", "a file");
  commit();
  execute({"sh", "-c", "cd \"$0\"; rm -r gone link folder; ln -s \"$PWD/folder\" link", top});
  edit("folder/a.h", "#define COST 3000\n");
  auto const before = state();
  EXPECT_NEAR(ratio_of({"main"}), 3, 1e-9);
  EXPECT_EQ(state(), before);
}

TEST_F(Revisions, ASubmodulesLargeFilesComeFromItsOwnStore) {
  if (!works({"git", "lfs", "version"})) GTEST_SKIP() << "needs Git LFS";
  current = top + "/lib";
  create_directory(folder() / current);
  git({"init"});
  git({"lfs", "install", "--local"});
  git({"lfs", "track", "cost.h"});
  for (char const* const cost : {"1000", "3000"}) {
    current = top + "/lib";
    set_cost(cost);
    commit();
    current = top;
    add_make_project();
    edit("cost.h", "#include \"lib/cost.h\"\n");
    commit();
  }
  EXPECT_NEAR(ratio_of({"HEAD~1..HEAD"}), 3, 1e-9);
  EXPECT_FALSE(exists(top + "/.git/lfs"));
}

TEST_F(Revisions, AMissingSubmoduleIsRefusedOnlyIfItDiffers) {
  add_make_project();
  auto const point_at = [&](char digit) {
    git({"update-index", "--add", "--cacheinfo", "160000," + std::string(40, digit) + ",lib"});
    git({"commit", "--message", "Move the submodule"});
  };
  commit();
  create_directory(folder() / top / "lib");
  point_at('1');
  point_at('2');
  here({"compare", "HEAD"}, 0);
  for (char const* const base : {"HEAD~1", "HEAD~2"}) {
    EXPECT_THAT(here({"compare", base}, 2).err,
                AllOf(HasSubstr("submodule lib differs"), Not(HasSubstr("building"))));
  }
}

TEST_F(Revisions, ASubmoduleComesAtEachRevisionsOwnCommit) {
  current = "library";
  create_directory(folder() / current);
  git({"init"});
  set_cost("1000");
  auto const first = commit();
  set_cost("3000");
  commit();

  current = top;
  add_make_project();
  git({"submodule", "add", folder() / "library", "old place"});
  git({"-C", "old place", "checkout", first});
  edit("cost.h", "#include \"old place/cost.h\"\n");
  commit();
  git({"mv", "old place", "lib"});
  git({"-C", "lib", "checkout", "-"});
  edit("cost.h", "#include \"lib/cost.h\"\n");
  commit();
  edit("lib/cost.h", "#define COST 6000\n");
  auto const before = state();
  EXPECT_NEAR(ratio_of({"HEAD~1..HEAD"}), 3, 1e-9);
  EXPECT_NEAR(ratio_of({"HEAD"}), 2, 1e-9);
  EXPECT_EQ(state(), before);

  // Many builds update their submodules, which must not undo a change that is not yet staged.
  git({"-C", "lib", "checkout", "--force", first});
  edit("benchdock.yaml", "build: {layouts: 1, command: git submodule update --init && make}");
  EXPECT_NEAR(ratio_of({"HEAD"}), 1.0 / 3, 1e-9);
  git({"checkout", "benchdock.yaml"});

  git({"update-index", "--cacheinfo", "160000," + std::string(40, '1') + ",lib"});
  git({"commit", "--message", "Use a commit that was never fetched"});
  EXPECT_THAT(here({"compare", "HEAD~1..HEAD"}, 2).err, HasSubstr("fetch origin 1111"));

  git({"clone", ".", folder() / "clone"});
  current = "clone";
  EXPECT_THAT(here({"compare", "HEAD~1"}, 2).err, HasSubstr("git submodule update --init"));
}

TEST_F(Revisions, AShallowCloneIsToldWhatToFetch) {
  add_make_project();
  commit();
  git({"checkout", "-b", "topic"});
  set_cost("2000");
  commit();
  git({"clone", "--depth=1", "file://" + (folder() / top).string(), folder() / "clone"});
  current = "clone";
  EXPECT_THAT(here({"compare", "HEAD~1"}, 2).err, HasSubstr("git fetch --unshallow"));
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("git fetch --depth=1 origin main:main"));
  git({"fetch", "--depth=1", "origin", "main:main"});
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  EXPECT_THAT(here({"compare", "main..."}, 2).err, HasSubstr("git fetch --unshallow"));
}

TEST_F(Revisions, AProjectMayLieInASubfolderOfALinkedWorktree) {
  current = top + "/libs/one";
  add_cmake_project();
  commit();
  git({"worktree", "add", "--detach", folder() / "linked tree"});
  current = "linked tree/libs/one";
  set_cost("2000");
  create_directory(folder() / (current += "/src"));
  auto const before = state();
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  EXPECT_EQ(state(), before);
}

TEST_F(Revisions, WorkersStartInTheirOwnSourceFolder) {
  add_make_project(", overlay: downloaded");
  edit("cost.h", R"(#include <stdio.h>
static double read_from(char const* name) {
  double number = -1;
  FILE* const file = fopen(name, "r");
  return file && fscanf(file, "%lf", &number) == 1 ? number : -1;
}
#define COST (read_from("data") + read_from("downloaded/data")))");
  edit(".gitignore", "downloaded\n");
  edit("downloaded/data", "1000");
  edit("data", "1000");
  commit();
  edit("data", "5000");
  EXPECT_NEAR(ratio_of({"main"}), 3, 1e-9);
}

TEST_F(Revisions, AFileThatGitDoesNotWatchIsStillTakenAsItIs) {
  add_make_project();
  commit();
  git({"update-index", "--assume-unchanged", "cost.h"});
  set_cost("2000");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
}

TEST_F(Revisions, TheUsersOwnBuildIsNoPartOfTheWorkingTree) {
  add_make_project();
  commit();
  execute({"make", "-C", top, "CC=cc -I" + (source_folder() / "sdk/include").string()});
  edit("build/CMakeCache.txt", "");
  EXPECT_FALSE(results_of({"compare", "main"})["context"]["revisions"][1].contains("uncommitted"));
}

TEST_F(Revisions, ABuildThatIsInterruptedOrKilledEndsAndLeavesNoHarm) {
  add_make_project();
  auto const mark = (folder() / "mark").string();
  edit("benchdock.yaml", "build: {layouts: 1, command: 'test -e " + mark + " || { echo $$ >" +
                             mark + "; sleep 600; }; make'}");
  commit();
  set_cost("2000");
  auto const before = state();
  for (int const signal : {SIGINT, SIGKILL}) {
    remove(Path(mark));
    Running running(command({"compare", "main"}, environment()), folder());
    ASSERT_TRUE(eventually([&] { return read("mark").ends_with('\n'); }));
    kill(running.id(), signal);
    EXPECT_NE(running.wait().code, 0);
    EXPECT_TRUE(eventually([&] { return !is_alive(lines_of(read("mark"))[0]); }));
  }
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  EXPECT_EQ(state(), before);
}

}  // namespace
