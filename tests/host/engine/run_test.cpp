// Whole runs through the engine: rounds, verdicts, failures, stops, resumes and shards.
#include "engine/saved_results.hpp"
#include "host/engine/engine_fixture.hpp"
#include "model/results_json.hpp"
#include "store/merge.hpp"

namespace benchdock::host {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

using EngineRun = EngineTest;

TEST_F(EngineRun, ARunRanksVariantsAndTellsTheObserver) {
  auto const results =
      run(run_of({{"sort", {.variants = {{"quick", 1}, {"heap", 2}}}}, {"sum", {}}}));
  EXPECT_TRUE(results.complete);
  EXPECT_THAT(events, ElementsAre("measuring 3", "demo/sort", "demo/sum"));
  EXPECT_THAT(results.results, ElementsAre(Field(&Result::rank, 1), Field(&Result::rank, 2),
                                           Field(&Result::rank, std::nullopt)));
  EXPECT_NEAR(results.results[1].time_ns->estimate, 2e6, 1);
  EXPECT_NEAR(results.comparisons.at(0).ratio->estimate, 2, 1e-6);
  EXPECT_EQ(outcome_of(results), RunOutcome::passed);
  EXPECT_EQ(machine.live_workers(), 0);
}

TEST_F(EngineRun, ACheckRunsEachInstanceInOneWorkerAndGivesNoTime) {
  auto request = run_of({{"right", {}}, {"wrong", {.status = Status::wrong}}});
  request.mode = Mode::check;
  auto const results = run(request);
  EXPECT_THAT(machine.started(), ElementsAre("demo/right", "demo/wrong"));
  EXPECT_FALSE(results.results[0].time_ns);
  EXPECT_EQ(outcome_of(results), RunOutcome::failed);
}

TEST_F(EngineRun, ACalmComparisonTakesTheFewestRoundsAndANoisyOneTakesMore) {
  SimulatedCase const noisy{.process_deviation = 0.02};
  auto const results = run(comparison_of({{"calm", {}}, {"noisy", noisy}},
                                         {{"calm", {.cost_ns = 1.5e6}}, {"noisy", noisy}}));
  EXPECT_EQ(workers_of("demo/calm"), 2 * (8 + 1));  // two sweeps, and the long run
  EXPECT_GT(workers_of("demo/noisy"), 2 * 10);
  EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::slower);
  EXPECT_EQ(outcome_of(results), RunOutcome::regressed);
}

TEST_F(EngineRun, ASlowSetUpCostsSimulatedTimeOnly) {
  auto const results = run(run_of({{"slow", {.setup = Seconds(500)}}}));
  EXPECT_NEAR(results.results[0].wall_seconds, 5 * 500, 1);
}

TEST_F(EngineRun, AFailureInALaterWorkerCostsThatInstanceAlone) {
  for (auto const status : {Status::crashed, Status::timeout, Status::wrong}) {
    auto request = run_of({{"bad", {.status = status, .fails_from_worker = 3}}, {"good", {}}});
    request.repeat_command = [](Reproduction const& again) { return "again " + again.case_name; };
    auto const results = run(request);
    EXPECT_EQ(results.results[0].status, status);
    EXPECT_FALSE(results.results[0].time_ns);
    EXPECT_EQ(results.results[0].repeat, "again demo/bad");
    EXPECT_TRUE(results.results[1].time_ns);
  }
}

TEST_F(EngineRun, AStoppedRunIsSavedAndResumesWithoutRepeatingWork) {
  auto request = run_of({{"a", {}}, {"b", {}}, {"c", {}}});
  request.out = folder() / "r.json";
  machine.before_worker = [&] { stop.request_stop(); };
  EXPECT_FALSE(run(request).complete);
  EXPECT_EQ(load_results(*request.out).results.size(), 1);

  stop = {};
  machine.before_worker = {};
  events.clear();
  request.resume = true;
  EXPECT_EQ(run(request).results.size(), 3);
  EXPECT_THAT(events,
              ElementsAre("resuming after 1 finished instance", "measuring 2", "demo/b", "demo/c"));
  EXPECT_EQ(workers_of("demo/a"), 5);
  EXPECT_TRUE(load_results(*request.out).complete);
}

TEST_F(EngineRun, ResumingOverAnotherBuildIsRefusedWithARemedy) {
  auto request = run_of({{"a", {}}});
  request.out = folder() / "r.json";
  request.resume = true;
  run(request);
  machine.install(folder() / "demo.so", {"demo", {{"a", {}}}, "another"});
  EXPECT_THAT([&] { run(request); },
              testing::Throws<RequestRefused>(Field(&RequestRefused::remedy, Remedy::start_again)));
}

TEST_F(EngineRun, AnErrorOfTheMachineCarriesAndSavesWhatWasMeasured) {
  auto request = run_of({{"a", {}}, {"b", {}}});
  request.out = folder() / "r.json";
  machine.before_worker = [&] {
    if (workers_of("demo/b") == 2) throw std::runtime_error("out of processes");
  };
  try {
    run(request);
    FAIL() << "no error";
  } catch (RunError const& error) {
    EXPECT_THAT(error.causes, ElementsAre("out of processes"));
    EXPECT_EQ(error.results.results.size(), 1);
    EXPECT_TRUE(error.is_saved);
  }
  EXPECT_EQ(load_results(*request.out).results.size(), 1);
  EXPECT_EQ(machine.live_workers(), 0);
}

TEST_F(EngineRun, ShardsMergeIntoTheWholePlan) {
  auto request = run_of({{"a", {}}, {"b", {}}, {"c", {}}});
  std::vector<Part> parts;
  for (int const index : {2, 1}) {
    request.sharding.shard = {index, 2};
    parts.push_back({"", run(request)});
  }
  auto const merged = merge_shards(parts).results;
  EXPECT_TRUE(merged.complete);
  EXPECT_THAT(merged.results,
              ElementsAre(Field(&Result::id, "demo/a"), Field(&Result::id, "demo/b"),
                          Field(&Result::id, "demo/c")));
}

TEST_F(EngineRun, TheJournalOfAResumedMergeCanBeRead) {
  auto request = run_of({{"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}});
  request.sharding.shard = {1, 2};
  auto const file = write("all.json", write_results(merge_shards({{"", run(request)}}).results));
  request.sharding.shard.reset();
  request.out = file;
  request.resume = true;
  std::size_t most_saved = 0;
  machine.before_worker = [&] { most_saved = load_results(file).results.size(); };
  run(request);
  EXPECT_EQ(most_saved, 3);
}

TEST_F(EngineRun, TheAuditRefusesOnlyWhatFurtherWorkersConfirm) {
  auto request = run_of({{"unlucky", {.suspect_workers = 2}}, {"cheat", {.suspect_workers = 99}}});
  request.selection.settings = {{"processes", "2"}};
  auto const results = run(request).results;
  EXPECT_EQ(results.at(0).status, Status::ok);
  EXPECT_EQ(results.at(0).samples_ns.size(), 2);
  EXPECT_EQ(results.at(1).status, Status::wrong);
}

TEST_F(EngineRun, AnAuditWithTooFewCallsGoesOn) {
  auto request = run_of({{"cheat", {.suspect_workers = 99, .audited_calls = 1}}});
  request.selection.settings = {{"processes", "2"}};
  EXPECT_EQ(run(request).results.at(0).status, Status::wrong);
}

TEST_F(EngineRun, ThreadsOnRotatedInputsAreHeldToTheirReportedTime) {
  auto const status_of = [&](SimulatedCase const& behaviour) {
    return run(run_of({{"x", behaviour}})).results.at(0).status;
  };
  EXPECT_EQ(status_of({.is_threaded = true, .wait_factor = 0.001, .learning_gain = 4}), Status::ok);
  EXPECT_EQ(
      status_of(
          {.is_threaded = true, .wait_factor = 0.001, .suspect_workers = 99, .learning_gain = 4}),
      Status::wrong);
  EXPECT_EQ(status_of({.learning_gain = 4}), Status::wrong);
}

TEST_F(EngineRun, ASuspectWhoseAuditIsCutOffIsNotSavedAsFinished) {
  auto request = run_of({{"cheat", {.suspect_workers = 99}}});
  request.out = folder() / "r.json";
  machine.before_worker = [&] { stop.request_stop(); };
  EXPECT_FALSE(run(request).complete);
  EXPECT_THAT(load_results(*request.out).results, testing::IsEmpty());

  stop = {};
  machine.before_worker = {};
  request.resume = true;
  EXPECT_EQ(run(request).results.at(0).status, Status::wrong);
}

TEST_F(EngineRun, ABadRequestIsAnInputErrorBeforeAnyWorkerMeasures) {
  auto const refuses = [&](RunRequest const& request, char const* cause) {
    EXPECT_THAT([&] { run(request); }, testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  auto request = run_of({{"a", {}}});
  request.selection.settings = {{"tme", "1s"}};
  refuses(request, "did you mean \"time\"");
  request.selection.settings = {{"time", "1"}};
  refuses(request, "it needs a unit");
  refuses({.mode = Mode::compare}, "two sides or more");
  EXPECT_TRUE(machine.started().empty());
}

}  // namespace
}  // namespace benchdock::host
