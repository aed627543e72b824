// When a finished build is used again: only if all that it read is the same, and no run spoilt it.
#include <csignal>

#include "repository.hpp"

namespace {

class BuildReuse : public RepositoryTest {
 protected:
  /// Returns the baseline's time, and expects that the command has to build, or that it does not.
  long baseline_ns(bool builds, Words const& variables = {}) const {
    auto const done =
        here({"compare", "main", "main", "--measure=all", "--format=json"}, 0, variables);
    EXPECT_EQ(done.err.find("building") != std::string::npos, builds) << done.err;
    return std::lround(done.json()["results"][0]["time_ns"]["estimate"].get<double>());
  }

  void use_command(std::string const& command) const {
    add_source();
    edit("benchdock.yaml", "build:\n  layouts: 1\n  command: |\n    " + command + "\n");
    commit();
  }

  std::string outside(std::string const& name) const { return folder() / "outside" / name; }

  std::string const link = "$CC -shared -fPIC suite.c -o suite.so";
};

TEST_F(BuildReuse, AnyVariableCountsButThoseOfTheShell) {
  use_command("echo \"#define COST ${PRICE:-1000}\" >cost.h; " + link);
  EXPECT_EQ(baseline_ns(true), 1000);
  EXPECT_EQ(baseline_ns(false, {"SHLVL=7", "OLDPWD=/"}), 1000);
  EXPECT_EQ(baseline_ns(true, {"PRICE=2000"}), 2000);
}

TEST_F(BuildReuse, AHeaderOutsideCountsAndSoDoesOneThatWasNotThere) {
  write("outside/late/price.h", "#define COST 1000\n");
  create_directory(Path(outside("early")));
  use_command("echo '#include <price.h>' >cost.h; $CC -I" + outside("early") + " -isystem " +
              outside("late") + " -fPIC -c suite.c && $CC -shared suite.o -o suite.so");
  EXPECT_EQ(baseline_ns(true), 1000);
  EXPECT_EQ(baseline_ns(false), 1000);
  // As after unpacking an archive, the size and the time of modification stay as they were.
  auto const time = last_write_time(Path(outside("late/price.h")));
  last_write_time(write("outside/late/price.h", "#define COST 2000\n"), time);
  EXPECT_EQ(baseline_ns(true), 2000);
  write("outside/early/price.h", "#define COST 3000\n");
  EXPECT_EQ(baseline_ns(true), 3000);
}

TEST_F(BuildReuse, SoDoAGeneratorsInputsALinkAndAFoldersListing) {
  write("outside/one/a", "1000");
  write("outside/other/a", "2000");
  execute({"ln", "-s", "one", outside("current")});
  create_directory_symlink(outside("current"), folder() / top / "prices");
  use_command("echo \"#define COST ($(cat prices/*))\" >cost.h; " + link);
  EXPECT_EQ(baseline_ns(true), 1000);
  EXPECT_EQ(baseline_ns(false), 1000);
  execute({"ln", "-sfn", "other", outside("current")});
  EXPECT_EQ(baseline_ns(true), 2000);
  write("outside/other/b", "+500");
  EXPECT_EQ(baseline_ns(true), 2500);
}

TEST_F(BuildReuse, ALinkCountsAlthoughTheBuildOnlyResolvesIt) {
  write("outside/one/price", "1000");
  write("outside/other/price", "2000");
  use_command("echo \"#define COST $(cat $(realpath " + outside("current") +
              ")/price)\" >cost.h; " + link);
  for (auto const& [target, cost] : {std::pair{"one", 1000}, {"other", 2000}}) {
    execute({"ln", "-sfn", target, outside("current")});
    EXPECT_EQ(baseline_ns(true), cost);
  }
}

TEST_F(BuildReuse, ASourcesLibraryCounts) {
  add_source();
  edit("cost.h", "");
  for (int const cost : {1000, 2000}) {
    write("cost.c", "double cost(void) { return " + std::to_string(cost) + "; }");
    execute({"sh", "-c", "cc -fPIC -c cost.c && ar rcs libcost.a cost.o"});
    auto const done =
        here({"run", "--plugin", "suite.c", "--format", "json"}, 0, {"LDLIBS=-L.. -lcost"});
    EXPECT_NEAR(done.json()["results"][0]["time_ns"]["estimate"], cost, 1e-6);
  }
}

TEST_F(BuildReuse, WhatABuildWritesElsewhereIsNoInput) {
  create_directory(folder() / "outside");
  use_command("echo built >>" + outside("log") + "; t=$(mktemp); echo >$t; cat $t; " + link);
  baseline_ns(true);
  baseline_ns(false);
  EXPECT_EQ(read("outside/log"), "built\n");
}

TEST_F(BuildReuse, ABuildThatUsedTheNetworkIsNotReused) {
  auto const listener = write("talk.py", R"(import socket
server = socket.create_server(("127.0.0.1", 0))
socket.create_connection(server.getsockname()))");
  use_command("python3 " + listener.string() + "; " + link);
  baseline_ns(true);
  baseline_ns(true);
}

TEST_F(BuildReuse, ABuildThatLostItsLayoutsIsNotReusedAndSaysWhy) {
  add_source();
  edit("benchdock.yaml", "build: {layouts: 4, command: " + link + "}\n");
  commit();
  permissions(write("broken/objcopy", "#!/bin/sh\necho No space left >&2; exit 1\n"),
              std::filesystem::perms::owner_all);
  Words const path{"PATH=" + (folder() / "broken").string() + ":" + std::getenv("PATH")};
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(here({"compare", "main"}, 0, path).err,
                AllOf(HasSubstr("building"), HasSubstr("is not kept"), HasSubstr("No space left")));
  }
}

TEST_F(BuildReuse, ABuildThatCannotBeWatchedStillWorksAndIsNotReused) {
  if (!works({"strace", "-V"})) GTEST_SKIP() << "needs strace";
  use_command(link);
  // A process can have only one tracer.
  Words const traced{"strace", "-f", "-o", "/dev/null", "-e", "trace=none"};
  for (int run = 0; run < 2; ++run) {
    auto const done =
        execute(traced + command({"compare", "main", "--dry-run"},
                                 environment() + Words{"LSAN_OPTIONS=detect_leaks=0"}));
    EXPECT_THAT(done.err, AllOf(HasSubstr("building"), HasSubstr("forbids ptrace")));
  }
}

TEST_F(BuildReuse, ABuildThatCannotBeWatchedStillMayNotReadTheWorkingTree) {
  if (!works({"strace", "-V"})) GTEST_SKIP() << "needs strace";
  use_command("cp '" + (folder() / top / "cost.h").string() + "' . && " + link);
  set_cost("2000");
  auto const done = execute(
      Words{"strace", "-f", "-o", "/dev/null", "-e", "trace=none"} +
          command({"compare", "main"}, environment() + Words{"LSAN_OPTIONS=detect_leaks=0"}),
      2);
  EXPECT_THAT(done.err, HasSubstr("cost.h, through which every revision would get today's file"));
}

TEST_F(BuildReuse, DataThatBothBuildsWriteToOnePlaceMayNotBeRead) {
  auto const use = [&](std::string const& build, std::string const& job) {
    edit("data", "old");
    edit("build.sh", "cd " + outside("") + " && rm -rf shared && " + build);
    edit("benchdock.yaml", "build: {command: DATA=$PWD/data sh build.sh}\ncommands: [" + job +
                               "]\nsettings: {fail_on: failed, processes: 1, iterations: 1}");
    commit();
    edit("data", "new");
  };
  create_directory(Path(outside("")));
  auto const reader = "wc -c " + outside("shared/data");
  for (char const* const build :
       {"mkdir shared && cat \"$DATA\" > shared/data",
        "mkdir shared && cp \"$DATA\" shared/part && mv shared/part shared/data",
        "mkdir part && cp \"$DATA\" part && mv part shared", "ln -s \"${DATA%/data}\" shared"}) {
    SCOPED_TRACE(build);
    use(build, reader);
    for (int run = 0; run < 2; ++run) {
      EXPECT_THAT(here({"compare", "main"}, 1).err,
                  HasSubstr("shared/data was opened during the run"));
    }
  }
  use("mkdir shared && echo alike > shared/data && cp \"$DATA\" log",
      "touch " + outside("shared/data"));
  here({"compare", "main"}, 0);
  write("outside/shared/data", "as a run has left it");
  here({"compare", "main"}, 0);
}

TEST_F(BuildReuse, NoRunSpoilsTheNext) {
  edit("data", "whole");
  edit("benchdock.yaml", "commands: [sh " + outside("job.sh") +
                             "]\nsettings: {fail_on: failed, processes: 1, iterations: 1}");
  commit();
  auto const run = [&](std::string const& script) {
    write("outside/job.sh", script);
    return here({"compare", "main"}, 0).err;
  };
  std::string const check = "grep -q whole data && test ! -e new && test ! -x data";
  run("mkdir -p new; touch new/file; chmod -w new");
  EXPECT_THAT(run(check), Not(HasSubstr("building")));
  for (char const* const harm : {"rm -f data", "printf spoil >data", "chmod +x data"}) {
    run(harm);
    run(check);
  }
}

TEST_F(BuildReuse, EachProbeOfABisectionStartsFromTheCommitsOwnFiles) {
  // The command counts its runs in a file of its side, and logs that count outside.
  create_directory(folder() / "outside");
  edit("job.sh", "echo >>runs; wc -l <runs >>" + outside("counts") + "; cat answer\n");
  edit("benchdock.yaml",
       "commands: [{name: job, command: sh job.sh, same_output: true}]\n"
       "settings: {threshold: 90%, iterations: 1}\n");
  for (char const* const answer : {"right", "right", "wrong", "wrong"}) {
    edit("answer", answer);
    commit();
  }
  auto const log = lines_of(here({"bisect", "main~3", "main"}, 0).err);
  auto const probes = std::ranges::count_if(log, [](std::string const& line) {
    return line.starts_with("comparing") || line.starts_with("confirming");
  });
  ASSERT_GT(probes, 1);
  EXPECT_EQ(std::ranges::count(lines_of(read("outside/counts")), "1"), 2 * (probes + 1));
}

TEST_F(BuildReuse, AnInterruptedBuildLeavesNoTemporaryFileAndNoDaemon) {
  create_directory(folder() / "temporary");
  create_directory(folder() / "outside");
  use_command("mktemp; setsid sleep 600 & echo $! >" + outside("daemon") + "; wait");
  Running running(command({"compare", "main"},
                          environment() + Words{"TMPDIR=" + (folder() / "temporary").string()}),
                  folder());
  ASSERT_TRUE(eventually([&] { return read("outside/daemon").ends_with('\n'); }));
  kill(running.id(), SIGINT);
  running.wait();
  EXPECT_TRUE(eventually([&] { return is_empty(folder() / "temporary"); }));
  EXPECT_TRUE(eventually([&] { return !is_alive(lines_of(read("outside/daemon"))[0]); }));
}

TEST_F(BuildReuse, ResultsOfOtherDataAreNeitherResumedNorMerged) {
  add_make_project();
  commit();
  edit("data", "1");
  here({"compare", "main", "--out", "../whole.json"}, 0);
  here({"compare", "main", "--out", "../whole.json", "--resume"}, 0, {"ANOTHER=login"});
  here({"compare", "main", "--out", "../1.json", "--shard", "1/2"}, 0);
  edit("data", "2");
  EXPECT_THAT(here({"compare", "main", "--out", "../whole.json", "--resume"}, 2).err,
              HasSubstr("the files of working tree have changed"));
  here({"compare", "main", "--out", "../2.json", "--shard", "2/2"}, 0);
  EXPECT_THAT(benchdock({"merge", "1.json", "2.json", "--out", "merged.json"}, 1).err,
              HasSubstr("the source of working tree"));
}

TEST_F(BuildReuse, TheCacheCountsWhatDuCounts) {
  add_make_project();
  for (int i = 0; i < 1000; ++i) edit("small/" + std::to_string(i), "x");
  commit();
  baseline_ns(true);
  auto const listed = lines_of(benchdock({"cache", "list"}, 0, environment()).out).back();
  auto const mebibytes =
      std::stod(execute({"du", "-sk", "the cache/benchdock/.builds"}).out) / 1024;
  auto const total = listed.substr(listed.find(", ") + 2);
  EXPECT_NEAR(std::stod(total) / (total.find("MiB") < 8 ? 1 : 1024), mebibytes, 0.05 * mebibytes);
}

}  // namespace
