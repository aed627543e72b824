// Programs and commands as people really write them.
#include <sched.h>

#include "host/end_to_end/common.hpp"

namespace {

class Habits : public ProductTest {
 protected:
  Json run_with(std::string const& habit, std::string const& name, int code = 0) const {
    return measure({"run", awkward, "--filter", "*/" + name, "--processes", "2"}, code,
                   {"HABIT=" + habit})["results"]
        .at(0);
  }

  Json once(Words const& words, int code = 0) const {
    return measure(Words{"exec", "--processes", "1", "--iterations", "1"} + words, code)["results"];
  }

  std::string const awkward = build_folder() / "test_programs/awkward_program";
};

TEST_F(Habits, AStopInterruptsNoCallOfAProgram) {
  EXPECT_GT(run_with("", "polling")["time_ns"]["estimate"], 5e6);
  EXPECT_EQ(run_with("serves", "busy")["status"], "ok");
}

#ifndef BENCHDOCK_SANITIZED  // A sanitizer's runtime has the calls to itself.
TEST_F(Habits, AStopInterruptsNoCallOfAPluginsThread) {
  write("serving.cpp", R"(#include <benchdock/plugin.hpp>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <thread>
static void serve(benchdock::State& state) {
  int ends[2], poll = epoll_create1(0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  timeval const patience{100};
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  epoll_event event{EPOLLIN};
  epoll_ctl(poll, EPOLL_CTL_ADD, ends[0], &event);
  long polled = 0, received = 0;
  std::thread polling([&] { polled = epoll_wait(poll, &event, 1, -1); });
  std::thread reading([&] { received = read(ends[0], &received, 1); });
  state.measure([] { return getppid(); });
  write(ends[1], "ab", 2);
  polling.join();
  reading.join();
  state.require(polled == 1 && received == 1, "no call is interrupted");
}
BENCHDOCK_PLUGIN("serving", "1", plugin) { plugin.add_case("both", "", serve).variants("copy", {1, 2}); }
)");
  EXPECT_EQ(measure({"run", "--plugin", "serving.cpp"}, 0,
                    {"XDG_CACHE_HOME=" + folder().string()})["comparisons"]
                .size(),
            1);
}

TEST_F(Habits, VariantsOfAPluginThatUseOneNameAreKeptApart) {
  write("naming.cpp", R"(#include <benchdock/plugin.hpp>
#include <netinet/in.h>
#include <unistd.h>
#include <fstream>
static void read_back(benchdock::State& state, std::string const& name) {
  state.measure([&] {
    pid_t owner = 0;
    std::ifstream(name) >> owner;
    state.require(owner == getpid(), "the file is its own");
  });
}
static void write_as(benchdock::State& state, std::string const& name) {
  std::ofstream(name) << getpid();
  read_back(state, name);
}
static void listen_at_fixed_name(benchdock::State& state) {
  sockaddr const name{AF_UNIX, "socket"};
  int const server = socket(AF_UNIX, SOCK_STREAM, 0);
  state.require(bind(server, &name, sizeof name) == 0, "the name is free");
  state.measure([] { return getppid(); });
  close(server);
  unlink("socket");
}
BENCHDOCK_PLUGIN("naming", "1", plugin) {
  using benchdock::State;
  plugin.add_case("file", "", [](State& s) { write_as(s, "data"); }).variants("copy", {1, 2});
  plugin.add_case("socket", "", listen_at_fixed_name).variants("copy", {1, 2});
  plugin.add_case("child", "", [](State& s) {
    s.require(system("echo $PPID > made") == 0, "the shell runs");
    read_back(s, "made");
  }).variants("copy", {1, 2});
  plugin.add_case("own", "", [](State& s) { write_as(s, std::to_string(getpid())); })
      .variants("copy", {1, 2});
}
)");
  auto const results =
      measure({"run", "--plugin", "naming.cpp"}, 0, {"XDG_CACHE_HOME=" + folder().string()});
  auto const warnings = [&](std::string const& name) {
    return result_of(results, "naming/" + name + "/copy:1").value("warnings", Json()).dump();
  };
  EXPECT_THAT(warnings("file"), HasSubstr("write the same file"));
  EXPECT_THAT(warnings("socket"), HasSubstr("the same port"));
  EXPECT_THAT(warnings("child"), HasSubstr("from a child process"));
  EXPECT_THAT(warnings("own"), Not(HasSubstr("whole workers")));
}
#endif

TEST_F(Habits, AProgramsChildMayWriteAFixedFile) {
  auto const results = measure({"compare", awkward, awkward, "--measure=all", "--filter",
                                "*/made_by_child", "--fail-on", "failed"});
  EXPECT_THAT(results["results"][0]["warnings"].dump(), HasSubstr("from a child process"));
  EXPECT_EQ(results["results"][0]["status"], "ok");
}

TEST_F(Habits, ALoopThatSpinsOnTheWorldOutsideGetsWholeTurns) {
  EXPECT_EQ(run_with("", "watching_memory")["pairing"], "whole_turns");
  EXPECT_EQ(measure({"run", awkward, "--filter", "*/awaiting_deadline", "--time", "2s",
                     "--processes", "1", "--iterations", "20"})["results"][0]["pairing"],
            "whole_turns");
}

TEST_F(Habits, SidesThatWriteOneFileDoNotSpoilEachOther) {
  auto const results = measure({"compare", awkward, awkward, "--measure=all", "--filter",
                                "*/fixed_file", "--fail-on", "failed"});
  EXPECT_THAT(results["results"][0]["warnings"].dump(), HasSubstr("write the same file"));
  EXPECT_EQ(results["results"][0]["status"], "ok");
  EXPECT_EQ(results["results"][1]["status"], "ok");
}

TEST_F(Habits, WorkInAChildGetsWholeTurns) {
  EXPECT_EQ(run_with("", "asking_a_child")["pairing"], "whole_turns");
}

TEST_F(Habits, ThreadsKeepAllCpusWhateverTheTimersClock) {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  for (char const* const habit : {"real_time", "raw_time"}) {
    EXPECT_EQ(run_with(habit, "helped")["pairing"], "whole_turns") << habit;
    EXPECT_THAT(lines_of(read("cpus")), testing::Each(std::to_string(CPU_COUNT(&cpus)))) << habit;
    EXPECT_EQ(run_with(habit, "busy")["pairing"], "interleaved") << habit;
  }
}

TEST_F(Habits, AMainNeedNotTakeFlagsAndMayHaveAReporter) {
  for (char const* const habit : {"refuses_flags", "ignores_flags", "json_reporter"})
    EXPECT_TRUE(run_with(habit, "busy").contains("time_ns")) << habit;
  EXPECT_THAT(message_of(run_with("plain_reporter", "busy", 1)), HasSubstr("does not write JSON"));
}

TEST_F(Habits, AFailureAfterTheBenchmarkCountsUnlessItIsToBeIgnored) {
  EXPECT_EQ(message_of(run_with("finds_errors", "busy", 1)),
            "exited with code 1 after the benchmark");
  Words const check{"check", "--filter", "*/busy"};
  benchdock(check + Words{awkward}, 1, {"HABIT=finds_errors"});
  write("lenient.yaml", "programs: [{path: '" + awkward + "', ignore_failure: true}]");
  benchdock(check + Words{"lenient.yaml"}, 0, {"HABIT=finds_errors"});
}

TEST_F(Habits, AnArgumentForAProgramMayLookLikeAFlag) {
  EXPECT_THAT(
      benchdock(
          {"run", build_folder() / "test_programs/google_program", "--program-arg", "--corpus"}, 2)
          .err,
      HasSubstr("cannot read --corpus"));
  EXPECT_THAT(benchdock({"run", awkward, "--program-arg", "--time", "1s"}, 2).err,
              HasSubstr("--program-arg=--time"));
}

TEST_F(Habits, BothStreamsOfACommandGoToPipesUnlessOutputSaysOtherwise) {
  write("streams", "test -$1 /dev/stdout && echo out\n");
  once({"sh streams p", "test -p /dev/stderr", "head -c 300M /dev/zero"});
  once({"sh streams c", "--output", "null"});
  write("null.yaml", "commands: [{command: sh streams c, output: null}]");
  benchdock({"check", "null.yaml"});
  once({"sh streams f", "--output", "kept{n}", "--set", "n=1"});
  EXPECT_EQ(read("kept1"), "out\n");
  EXPECT_THAT(message_of(once({"cat", "--input", "kept1", "--output", "./kept1"}, 1)[0]),
              HasSubstr("replace its input"));
  EXPECT_EQ(read("kept1"), "out\n");
  EXPECT_THAT(benchdock({"exec", "true", "--same-output", "--output", "null"}, 2).err,
              HasSubstr("kept for comparing"));
  EXPECT_THAT(once({"--shell", "seq 300000 >&2; exit 3"}, 1)[0]["fault"]["output"],
              testing::EndsWith("\n300000"));
}

TEST_F(Habits, WhatACommandLeavesRunningIsTimedOrIsAnError) {
  auto const results =
      once({"--shell", "sleep 0.3 &", "setsid sleep 0.3 >&- 2>&- &", "sleep 600 &"}, 1);
  EXPECT_GT(results[0]["time_ns"]["estimate"], 1.5e8);
  EXPECT_GT(results[1]["time_ns"]["estimate"], 1.5e8);
  EXPECT_THAT(message_of(results[2]), HasSubstr("left a process running"));
}

TEST_F(Habits, AServerMayBeStartedByPrepareOrByTheFirstRun) {
  once({"--shell", "true", "--prepare", "sleep 600 & echo $! > id", "--cleanup",
        "kill $(cat id); while kill -0 $(cat id); do :; done"});
  once({"--shell", "test -e started || { touch started; sleep 600 & }"});
  EXPECT_TRUE(exists("started"));
}

TEST_F(Habits, AFailureWithinAPipelineCountsButABrokenPipeDoesNot) {
  auto const results =
      once({"--shell", "cat missing | wc", "yes | head -1", "false || echo '|'"}, 1);
  EXPECT_EQ(message_of(results[0]), "exited with code 1");
  EXPECT_EQ(results[1]["status"], "ok");
  EXPECT_EQ(results[2]["status"], "ok");
}

TEST_F(Habits, WatchingPipelinesChangesNothingThatTheShellDoes) {
  once({"--shell", "yes | head -1 && touch a", "if yes | grep -q y; then touch b; fi",
        "echo 'x\\ny' $# | cat > c"});
  EXPECT_TRUE(exists("a") && exists("b"));
  EXPECT_EQ(read("c"), "x\ny 0\n");
  for (auto const& result :
       once({"--shell", "false | yes | head -1", "false | cat && true", "true | false", "true | ("},
            1))
    EXPECT_EQ(result["status"], "error") << result["id"];
}

TEST_F(Habits, IgnoredFailuresAreShownAndSaved) {
  auto const codes = once({"--shell", "echo >> runs; exit 7", "--ignore-failure"})[0]["exit_codes"];
  EXPECT_EQ(codes, Json({{"7", read("runs").size()}}));
  EXPECT_THAT(benchdock({"exec", "false", "--ignore-failure", "--time", "10ms"}).out,
              HasSubstr("exited with code 1"));
}

TEST_F(Habits, ACommandDoesNotGetTheTerminal) {
  if (!works({"script", "--version"})) GTEST_SKIP() << "needs script";
  write("run", "'" + program().string() + "' exec --shell '! (: < /dev/tty)' --time 10ms");
  EXPECT_THAT(execute({"script", "--return", "--command", "sh run", "/dev/null"}).out,
              HasSubstr("1 ok"));
}

TEST_F(Habits, AnAssignmentAndADecimalCommaAreNoticed) {
  EXPECT_THAT(benchdock({"exec", "LC_ALL=C sort"}, 2).err,
              AllOf(HasSubstr("--shell"), HasSubstr("--env")));
  auto const notes_on = [&](std::string const& values) {
    return benchdock({"exec", "sleep {t}", "--set", "t=" + values, "--dry-run"}).err;
  };
  for (char const* const doubtful : {"0,5", "1,5", "0,05"})
    EXPECT_THAT(notes_on(doubtful), HasSubstr("with a point"));
  for (char const* const plain : {"1,6", "0,1,2,4", "0, 5"}) EXPECT_EQ(notes_on(plain), "");
}

TEST_F(Habits, BenchmarksThatShareANameAreNotPairedOnceOneHasGone) {
  std::string const catch2 = build_folder() / "test_programs/catch_program";
  write("sides.yaml", "sides: {old: {from: '" + catch2 + "', env: {SIZES: 3}}, new: {from: '" +
                          catch2 + "', env: {SIZES: 2}}}\n");
  auto const results = measure(
      {"compare", "--manifest", "sides.yaml", "--filter", "*/sweep*", "--processes", "2"}, 3);
  EXPECT_EQ(results["comparisons"].size(), 5);
  for (auto const& comparison : results["comparisons"]) EXPECT_FALSE(comparison.contains("ratio"));
  EXPECT_THAT(results["warnings"].dump(), HasSubstr("share its name"));
}

}  // namespace
