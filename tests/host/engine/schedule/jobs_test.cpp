// Several groups at once: where they are placed, and which run alone.
#include <ranges>

#include "engine/schedule/placement.hpp"
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

struct Topology {
  int nodes = 1;
  int caches = 1;  // in each node
  int cores = 1;   // for each cache
  int siblings = 1;
  bool siblings_are_adjacent = false;  // as under a hypervisor; else all first siblings come first

  int all_cores() const { return nodes * caches * cores; }

  std::map<int, SimulatedCpu> cpus() const {
    auto const number = [&](int core, int sibling) {
      return siblings_are_adjacent ? core * siblings + sibling : sibling * all_cores() + core;
    };
    std::map<int, SimulatedCpu> all;
    for (int core = 0; core < all_cores(); ++core) {
      for (int sibling = 0; sibling < siblings; ++sibling) {
        all[number(core, sibling)] = {{number(core, 0), number(core - core % cores, 0)},
                                      core / (caches * cores)};
      }
    }
    return all;
  }
};

/// Returns by how much the most used of `places` places has more lanes than the least used.
int imbalance(std::map<int, int> const& lanes, int places) {
  auto const counts = lanes | std::views::values;
  return std::ranges::max(counts) - (std::ssize(lanes) < places ? 0 : std::ranges::min(counts));
}

TEST(Placing, TheFasterKindOfCoreComesFirst) {
  SimulatedMachine machine;
  machine.cpus = {{0, {{0, 0, 1}}}, {1, {{1, 0, 1}}}, {2, {{2, 0, 0}}}, {3, {{3, 0, 0}}}};
  EXPECT_EQ(choose_lane_cpus(machine.allowed_cpus(), 3, machine), std::vector({1, 0, 3}));
}

TEST(Placing, EachLaneHasACoreOfItsOwnAndAllAreSpreadEvenly) {
  for (Topology const topology : {Topology{},
                                  {1, 1, 2, 1},
                                  {1, 1, 4, 2, true},
                                  {1, 2, 8, 2},
                                  {2, 1, 24, 2},
                                  {2, 8, 8, 2},
                                  {4, 4, 8, 2, true},
                                  {2, 2, 8, 8, true},
                                  {1, 1, 256, 1}}) {
    SimulatedMachine machine;
    machine.cpus = topology.cpus();
    for (int jobs = 1; jobs <= 260; jobs += 1 + jobs / 8) {
      auto const lanes = choose_lane_cpus(machine.allowed_cpus(), jobs, machine);
      ASSERT_EQ(lanes.size(), std::min(jobs, topology.all_cores()));
      std::map<int, int> by_core;
      std::map<int, int> by_cache;
      std::map<int, int> by_node;
      for (int const cpu : lanes) {
        EXPECT_EQ(++by_core[machine.place_of(cpu).core], 1);
        ++by_cache[machine.place_of(cpu).cache];
        ++by_node[machine.memory_node_of(cpu)];
      }
      EXPECT_LE(imbalance(by_node, topology.nodes), 1) << jobs;
      EXPECT_LE(imbalance(by_cache, topology.nodes * topology.caches), 1) << jobs;
    }
  }
}

TEST(Placing, KeepsToTheAllowedCpusAndTheQuota) {
  SimulatedMachine machine;
  machine.cpus = Topology{2, 8, 8, 2}.cpus();
  // CPU 131 is the sibling of CPU 3.
  EXPECT_THAT(choose_lane_cpus({3, 131, 132, 200}, 4, machine),
              testing::UnorderedElementsAre(3, 132, 200));
  machine.quota = 2.5;
  EXPECT_EQ(choose_lane_cpus(machine.allowed_cpus(), 8, machine).size(), 2);
}

class Jobs : public EngineTest {
 protected:
  void on_warning(std::string_view text) override { events.emplace_back(text); }

  Results compare_with(std::int64_t jobs, Named<SimulatedCase> const& before,
                       Named<SimulatedCase> const& after) {
    auto request = comparison_of(before, after);
    request.jobs = jobs;
    return run(request);
  }
};

TEST_F(Jobs, BothSidesOfAPairStayOnOneLaneAndResultsKeepTheirOrder) {
  machine.cpus = Topology{2, 2, 2, 2}.cpus();
  auto const before = copies({.cost_ns = 2e5}, 40);
  auto after = before;
  after[7].second.cost_ns *= 1.1;
  auto const results = compare_with(4, before, after);
  ASSERT_TRUE(results.complete);
  ASSERT_EQ(results.comparisons.size(), 40);
  auto const lanes = choose_lane_cpus(machine.allowed_cpus(), 4, machine);
  std::map<int, std::thread::id> thread_of;
  for (int i = 0; i < 40; ++i) {
    auto const& comparison = results.comparisons[i];
    EXPECT_EQ(comparison.candidate, "demo/case" + std::to_string(i));
    EXPECT_EQ(comparison.verdict, i == 7 ? Verdict::slower : Verdict::same);
    auto const& [cpus, threads] = machine.whereabouts.at(comparison.candidate);
    ASSERT_EQ(cpus.size(), 1);
    EXPECT_THAT(lanes, testing::Contains(*cpus.begin()));
    EXPECT_EQ(thread_of.try_emplace(*cpus.begin(), *threads.begin()).first->second,
              *threads.begin());
  }
  EXPECT_EQ(results.results[0].jobs, 4);
  EXPECT_EQ(machine.last_threads, 16);
  EXPECT_EQ(machine.live_workers(), 0);
}

TEST_F(Jobs, ThreadsAGpuAndMuchMemoryRunAloneAfterTheRest) {
  Named<SimulatedCase> cases{{"threads", {.is_threaded = true}},
                             {"gpu", {.gpu_share = 0.1}},
                             {"large", {.memory_bytes = machine.available_memory() / 3}}};
  std::ranges::copy(copies({}, 6), std::back_inserter(cases));
  auto const results = compare_with(2, cases, cases);
  for (auto const& result : results.results) {
    bool const is_alone = !result.id.starts_with("demo/case");
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_EQ(result.jobs, is_alone ? std::nullopt : std::optional(2)) << result.id;
    EXPECT_EQ(machine.whereabouts.at(result.id).threads == std::set{std::this_thread::get_id()},
              is_alone);
  }
  EXPECT_THAT(std::span(events).last(3),
              testing::ElementsAre("demo/threads", "demo/gpu", "demo/large"));
}

TEST_F(Jobs, MoreThanThereAreCoresIsCutDownWithAWarning) {
  machine.cpus = Topology{1, 1, 2, 2}.cpus();
  EXPECT_EQ(compare_with(4, copies({}, 5), copies({}, 5)).results[0].jobs, 2);
  EXPECT_THAT(events, testing::Contains(testing::HasSubstr("there is room for 2")));
}

TEST_F(Jobs, AFaultOnOneLaneEndsTheRunAndKeepsWhatIsFinished) {
  machine.before_worker = [this] {
    if (machine.started().size() >= 99) throw std::runtime_error("out of processes");
  };
  try {
    compare_with(2, copies({}, 20), copies({}, 20));
    FAIL();
  } catch (RunError const& error) {
    EXPECT_STREQ(error.what(), "out of processes");
    EXPECT_FALSE(error.results.complete);
    EXPECT_GE(error.results.comparisons.size(), 4);
  }
  EXPECT_EQ(machine.live_workers(), 0);
}

}  // namespace
}  // namespace benchdock::host
