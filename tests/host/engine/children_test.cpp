// Programs and commands on the simulated machine, measured by the worker's own state machines.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

using testing::Contains;
using testing::HasSubstr;

class SimulatedPrograms : public EngineTest {
 protected:
  RunRequest request_for(SimulatedProgram const& before, SimulatedProgram const& after) {
    machine.install(folder() / "old/bench", before);
    machine.install(folder() / "new/bench", after);
    return {.mode = Mode::compare,
            .selection = {.plugin_path = {product::build_folder() / "test_harnesses"}},
            .sides = {folder() / "old/bench", folder() / "new/bench"}};
  }

  /// Compares the program with a build of it that is 10% slower.
  Results compare_with_slower(SimulatedProgram const& program) {
    auto slower = program;
    for (auto& [name, cost_ns] : slower.costs_ns) cost_ns *= 1.1;
    return run(request_for(program, slower));
  }

  static void expect_right(Results const& results, Pairing pairing) {
    EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::slower) << results.comparisons[0].message;
    EXPECT_NEAR(results.comparisons[0].ratio.value_or(Interval{}).estimate, 1.1, 0.01);
    EXPECT_NEAR(results.results.at(0).time_ns.value_or(Interval{}).estimate, 1e4, 100);
    EXPECT_EQ(results.results[0].pairing, pairing);
  }
};

TEST_F(SimulatedPrograms, OneThreadThatNeverSleepsIsInterleavedOnOneCpu) {
  expect_right(compare_with_slower({}), Pairing::interleaved);
  EXPECT_THAT(machine.children.timed_on, Contains(0));
}

TEST_F(SimulatedPrograms, SleepCountsEvenIfTheKernelDoesNotShowIt) {
  expect_right(compare_with_slower({.sleep_share = 0.9}), Pairing::whole_turns);
  machine.children.shows_sleep = false;
  expect_right(compare_with_slower({.sleep_share = 0.9}), Pairing::whole_turns);
}

TEST_F(SimulatedPrograms, AHelperGetsWholeTurnsAndAllCpusEvenIfTheTimerIsHidden) {
  for (bool const hides_timer : {false, true}) {
    expect_right(compare_with_slower({.has_helper = true, .hides_timer = hides_timer}),
                 Pairing::whole_turns);
    EXPECT_EQ(machine.children.timed_on, Cpus{-1});
  }
}

TEST_F(SimulatedPrograms, OneThatCannotBearAStopIsNotStopped) {
  expect_right(compare_with_slower({.has_agent = false, .fails_if_stopped = true}),
               Pairing::whole_turns);
}

TEST_F(SimulatedPrograms, SidesThatWriteOneFileAreNeverAliveTogether) {
  auto const results = compare_with_slower({.writes_fixed_file = true});
  expect_right(results, Pairing::interleaved);
  EXPECT_THAT(results.results[0].warnings, Contains(HasSubstr("write the same file")));
}

TEST_F(SimulatedPrograms, ThoseWhoseFilesCannotBeSeenAreKeptApartOnlyIfTheyWriteAny) {
  auto const warnings = [&](SimulatedProgram const& program) {
    return compare_with_slower(program).results[0].warnings;
  };
  auto const kept_apart = Contains(HasSubstr("may share a file"));
  EXPECT_THAT(warnings({.contacts = {.has_had_children = true}}), kept_apart);
  EXPECT_THAT(warnings({.contacts = {.has_written_elsewhere = true}, .has_agent = false}),
              kept_apart);
  EXPECT_THAT(warnings({.contacts = {.has_written_elsewhere = true}}), testing::Not(kept_apart));
  EXPECT_THAT(warnings({.has_agent = false}), testing::Not(kept_apart));
}

TEST_F(SimulatedPrograms, OneThatMaySpinOnTheWorldOutsideIsNotStopped) {
  expect_right(compare_with_slower({.contacts = {.has_channel = true}}), Pairing::whole_turns);
  expect_right(compare_with_slower({.contacts = {.is_at_clock = true}}), Pairing::whole_turns);
}

TEST_F(SimulatedPrograms, AFailureAfterTheLastBenchmarkIsSeenHoweverSlowTheStartOrTheExit) {
  for (double const start : {0.002, 1.0}) {
    for (double const exit : {0.001, 5.0}) {
      SimulatedProgram const good{.costs_ns = {{"a", 1e4}, {"b", 1e4}, {"unwanted", 1e4}},
                                  .start = Seconds(start),
                                  .exit_time = Seconds(exit)};
      auto bad = good;
      bad.exit_code = 3;
      auto request = request_for(good, bad);
      request.selection.excludes = {"*/unwanted"};
      auto const results = run(request);
      EXPECT_EQ(outcome_of(results), RunOutcome::failed);
      EXPECT_THAT(results.results.at(3).message, HasSubstr("exited with code 3 after"));
    }
  }
}

TEST_F(SimulatedPrograms, ASlowExitIsNotPaidInEveryRound) {
  auto const began = machine.now();
  expect_right(compare_with_slower({.exit_time = Seconds(5)}), Pairing::interleaved);
  EXPECT_LT(machine.now() - began, Seconds(25));
}

TEST_F(SimulatedPrograms, AHangIsATimeoutOfItsOwnPhase) {
  auto request = request_for({}, {.setup = Seconds(1e4)});
  request.selection.settings = {{"setup_timeout", "20s"}};
  EXPECT_EQ(run(request).results.at(1).message,
            "no answer for the setup_timeout of 20s during set-up");
  request = request_for({}, {.costs_ns = {{"only", 1e13}}});
  request.selection.settings = {{"timeout", "3s"}};
  EXPECT_EQ(run(request).results.at(1).message, "no answer for the timeout of 3s while measuring");
}

TEST_F(SimulatedPrograms, ARepeatedSetUpInNoiseHasABoundAndTellsTheTimeLeft) {
  SimulatedProgram const noisy{.process_deviation = 0.8, .setup = Seconds(0.2), .trials = 6};
  EXPECT_TRUE(run(request_for(noisy, noisy)).comparisons.at(0).undecided);
  // At seven set-ups a start, the bound of 256 is ten sweeps. There are eight long runs too.
  EXPECT_LE(machine.children.program_starts, 2 * (40 + 8));
  EXPECT_THAT(events, Contains(HasSubstr("the rest takes up to about")));
}

using SlowSetUps = EngineTest;

TEST_F(SlowSetUps, AHarmlessEditInNoiseRarelyPaysForManySetUps) {
  SimulatedCase const noisy{.process_deviation = 0.05, .setup = Seconds(0.5)};
  run(comparison_of(copies(noisy, 40), copies(noisy, 40)));
  for (auto const& [name, behaviour] : copies(noisy, 40))
    EXPECT_LE(workers_of("demo/" + name), 2 * 64);
}

class SimulatedCommands : public EngineTest {
 protected:
  Results exec(std::map<std::string, SimulatedCommand> const& commands,
               CommandsRequest request = {}) {
    for (auto const& [name, command] : commands) {
      machine.children.commands[name] = command;
      request.commands.push_back(name);
    }
    return run({.selection = {.exec = request}});
  }
};

TEST_F(SimulatedCommands, TheyAreRankedAndOnlyThoseWithOneThreadArePinned) {
  auto const results = exec({{"a", {}}, {"b", {.cost_ns = 1.1e6}}});
  EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::slower);
  EXPECT_NEAR(results.comparisons[0].ratio.value().estimate, 1.1, 0.01);
  EXPECT_EQ(std::exchange(machine.children.timed_on, {}), Cpus{0});
  exec({{"a", {.is_threaded = true}}});
  EXPECT_EQ(machine.children.timed_on, Cpus{-1});
}

TEST_F(SimulatedCommands, EachRunLiesBetweenItsPrepareAndItsCleanup) {
  machine.children.commands = {{"before", {}}, {"after", {}}};
  exec({{"a", {}}}, {.prepare = {"before"}, .cleanup = {"after"}});
  auto const& all = machine.children.commands_run;
  ASSERT_GT(all.size(), 3);
  for (std::size_t i = 0; i < all.size(); ++i)
    EXPECT_EQ(all[i], (std::array{"before", "a", "after"}.at(i % 3)));
}

TEST_F(SimulatedCommands, OneThatFailsAtOnceDoesNotWinWhenFailuresAreIgnored) {
  auto const results = exec(
      {{"a", {}}, {"b", {.cost_ns = 1e4, .exit_code = 2}}, {"c", {.cost_ns = 2e6, .exit_code = 1}}},
      {.ignores_failure = true});
  EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::unsure);
  EXPECT_TRUE(results.comparisons[0].has(Caveat::failed_runs));
  EXPECT_EQ(results.comparisons.at(1).verdict, Verdict::slower);
  EXPECT_EQ(results.results[1].exit_codes.at(0).first, "2");
  EXPECT_THAT(results.results[1].warnings, Contains(HasSubstr("exited with code 2")));
}

TEST_F(SimulatedCommands, OtherOutputIsWrongAndALastingProcessIsAnError) {
  auto const results =
      exec({{"a", {}}, {"b", {.output = "other"}}, {"c", {.leaves_process = true}}},
           {.same_output = true});
  EXPECT_EQ(results.results.at(0).status, Status::ok);
  EXPECT_EQ(results.results.at(1).status, Status::wrong);
  EXPECT_THAT(results.results.at(2).message, HasSubstr("left a process running"));
}

}  // namespace
}  // namespace benchdock::host
