// Tests that a plugin that crashes or hangs fails only its own instance, and that the report names
// the cause.
#include "common.hpp"

namespace {

class Accident : public ProductTest {
 protected:
  /// Runs one case of the `accidents` plugin, and checks its status and message. It also checks
  /// that the next instance is unharmed.
  Json suffer(std::string const& name, std::string const& status, std::string const& message,
              Words const& more = {}) const {
    auto const results =
        measure(running("accidents/" + name) + Words{"--filter", "*/harmless_reading"} + more, 1);
    auto const& result = results["results"][0];
    EXPECT_EQ(result["status"], status);
    EXPECT_THAT(message_of(result), HasSubstr(message));
    EXPECT_FALSE(result.contains("time_ns"));
    EXPECT_EQ(results["results"][1]["status"], "ok");
    return result;
  }

  Words const short_limit_{"--timeout", "3s"};
};

TEST_F(Accident, AStackOverflowHasABacktrace) {
  auto const result = suffer("overflows", "crashed", "SIGSEGV");
  EXPECT_EQ(result["fault"]["phase"], "measuring");
  EXPECT_THAT(result["fault"]["backtrace"].dump(), HasSubstr("descend"));
}

TEST_F(Accident, ExitingIsACrash) {
  suffer("exits", "crashed", "exited with code 7 while measuring");
}

TEST_F(Accident, TheEndOfTheOutputIsKeptAndCannotControlTheTerminal) {
  EXPECT_EQ(suffer("last_words", "crashed", "during the check")["fault"]["output"],
            "last \033[31mwords");
  auto const run = benchdock(Words{"check"} + selecting("accidents/last_words"), 1);
  EXPECT_THAT(run.out + run.err, AllOf(HasSubstr("words"), Not(HasSubstr("\033"))));
}

TEST_F(Accident, TheRepeatCommandRunsThatInstanceInOneProcess) {
  std::string const repeat = suffer("exits", "crashed", "")["repeat"];
  std::string const debugger = "gdb --args ";
  ASSERT_TRUE(repeat.starts_with(debugger));
  execute({"sh", "-c", repeat.substr(debugger.size())}, 7);
}

TEST_F(Accident, IgnoringSignalsDoesNotSaveAHang) {
  suffer("ignores_signals", "timeout", "setup_timeout of 3s", short_limit_);
}
TEST_F(Accident, StoppingItselfIsATimeout) {
  suffer("stops", "timeout", "stopped by a signal", short_limit_);
}
TEST_F(Accident, ClosingEveryDescriptorIsNamed) {
  suffer("closes_all", "crashed", "closed a descriptor");
}
TEST_F(Accident, WritingToEveryDescriptorIsNamed) {
  suffer("scribbles_on_all", "crashed", "wrote to a descriptor");
}
TEST_F(Accident, WhatTheSupervisorInheritedIsOutOfAPluginsReach) {
  execute(Words{"sh", "-c", "\"$@\" 7>inherited", "sh"} +
              command(running("accidents/scribbles_on_all")),
          1);
  EXPECT_EQ(read("inherited"), "");
}
TEST_F(Accident, EatingMemoryMeetsTheLimit) {
  suffer("eats_memory", "crashed", "memory limit of 400 MiB", {"--memory", "400MiB"});
}
TEST_F(Accident, ACrashInTheThirdWorkerTakesTheTimeAway) {
  suffer("third_worker", "crashed", "SIGABRT");
}
TEST_F(Accident, ACrashAtExitIsNamed) { suffer("crashes_at_exit", "crashed", "while exiting"); }
TEST_F(Accident, AHangAtExitIsNamed) {
  suffer("hangs_at_exit", "timeout", "while exiting", short_limit_);
}
TEST_F(Accident, MeasuringTwiceIsAnError) { suffer("measures_twice", "error", "more than once"); }

TEST_F(Accident, HarmlessOnesCostNothingAndLeaveNoProcess) {
  auto const run = benchdock(running("accidents/harmless_*") +
                                 Words{"--time", "5ms", "--processes", "2", "--out", "r.json"},
                             0, {"ASAN_OPTIONS=detect_leaks=0"});
  EXPECT_THAT(run.out, HasSubstr("7 ok"));
  EXPECT_THAT(run.err, HasSubstr("output is not shown"));
  EXPECT_EQ(Json::parse(read("r.json"))["complete"], true);
  auto const children = lines_of(read("children"));
  EXPECT_GE(children.size(), 4);
  EXPECT_TRUE(eventually([&] { return std::ranges::none_of(children, is_alive); }));
}

}  // namespace
