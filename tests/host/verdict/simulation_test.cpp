// Error rates and coverage of the whole sequential method, on simulated machines.
#include <gtest/gtest.h>

#include <benchdock/random.hpp>
#include <map>
#include <numbers>

#include "stats/paired.hpp"
#include "verdict/sequential.hpp"

namespace benchdock::host {
namespace {

struct Machine {
  char const* name;
  double drift;              // the standard deviation of the speed's change from turn to turn
  double process_deviation;  // the relative standard deviation of the cost between workers
  // The chance that a slice has a heavy-tailed stall that the kernel does not see.
  double stall_chance;
  double mishap_chance = 0;  // the chance that a worker runs at half speed all its life
};

constexpr Machine simulated_machines[] = {{"quiet", 0, 0.001, 0},
                                          {"drifting", 0.01, 0.002, 0},
                                          {"stalling", 0.002, 0.002, 0.005},
                                          {"varied", 0.002, 0.01, 0.001},
                                          {"crowded", 0.002, 0.002, 0.001, 0.05}};

struct Code {
  double cost = 1;       // of an iteration; a slice has about 100
  double rare_cost = 0;  // an extra cost in every 1500th iteration
};

class Simulation {
 public:
  Simulation(Machine const& machine, std::uint64_t seed) : machine_(machine), random_(seed) {}

  SequentialComparison run(std::vector<Code> const& codes, std::size_t comparisons = 1,
                           std::optional<std::size_t> baseline = 0) {
    samples_.assign(codes.size(), {});
    SequentialComparison comparison{.baseline = baseline, .policy = {.comparisons = comparisons}};
    for (auto const& samples : samples_) comparison.members.push_back({&samples});
    for (std::size_t round = 0;; ++round) {
      auto const shares =
          next_shares(comparison, round < 50 ? Patience::while_unsure : Patience::while_at_stake);
      if (std::ranges::max(shares) == 0) return comparison;
      run_round(codes, shares);
    }
  }

  Ranking compare(Code const& candidate, std::size_t comparisons = 1) {
    return *rankings(run({{}, candidate}, comparisons))[1];
  }

  std::size_t slices_of(std::size_t member) const {
    std::size_t slices = 0;
    for (auto const& turns : samples_[member].series) slices += turns.size();
    return slices;
  }

 private:
  double normal() {
    return std::sqrt(-2 * std::log(1 - random_.uniform())) *
           std::cos(2 * std::numbers::pi * random_.uniform());
  }

  void run_round(std::vector<Code> const& codes, std::vector<double> const& shares) {
    std::vector<double> process_factors;
    std::vector<std::int64_t> done;
    for (auto& samples : samples_) {
      samples.series.emplace_back();
      process_factors.push_back(1 + machine_.process_deviation * normal());
      if (machine_.mishap_chance > 0 && random_.uniform() < machine_.mishap_chance)
        process_factors.back() *= 2;
      done.push_back(random_.integer(100, 400));
    }
    for (auto turns = random_.integer(35, 55); turns > 0; --turns) {
      auto const first = random_() % codes.size();
      for (std::size_t step = 0; step < codes.size(); ++step) {
        auto const i = (first + step) % codes.size();
        log_speed_ = 0.999 * log_speed_ + machine_.drift * normal();
        if (shares[i] == 0 ||
            (random_.uniform() >= shares[i] && !samples_[i].series.back().empty()))
          continue;
        auto const time_of = [&](std::int64_t count) {
          auto const rare = (done[i] + count) / 1500 - done[i] / 1500;
          done[i] += count;
          auto const stall = random_.uniform() < machine_.stall_chance * count / 100
                                 ? 20 / (1 - random_.uniform())
                                 : 0;
          return (count * codes[i].cost + rare * codes[i].rare_cost) * process_factors[i] *
                     std::exp(log_speed_) * (1 + 0.005 * normal()) +
                 stall;
        };
        auto const rewarm = time_of(8);
        auto const count = random_.integer(75, 125);
        samples_[i].series.back().push_back(
            {time_of(count), static_cast<double>(count), false, rewarm, 8});
      }
    }
  }

  Machine machine_;
  Random random_;
  double log_speed_ = 0;
  std::vector<Samples> samples_;
};

struct Tally {
  std::map<Verdict, int> verdicts;
  int covered = 0;
  double mean_ratio = 0;
};

Tally tally_of(Machine const& machine, Code const& candidate, double truth, int trials) {
  Simulation simulation(machine, 2024);
  Tally tally;
  for (int trial = 0; trial < trials; ++trial) {
    auto const ranking = simulation.compare(candidate);
    auto const interval = ranking.decision.ratio;
    ++tally.verdicts[ranking.decision.verdict];
    tally.covered += interval.low <= truth && truth <= interval.high;
    tally.mean_ratio += interval.estimate / trials;
  }
  return tally;
}

TEST(ErrorRates, IdenticalCodeIsRarelyCalledDifferentAndMostlyTheSame) {
  for (auto const& machine : simulated_machines) {
    auto tally = tally_of(machine, {}, 1, 300);
    EXPECT_LE(tally.verdicts[Verdict::faster] + tally.verdicts[Verdict::slower], 3) << machine.name;
    EXPECT_GE(tally.verdicts[Verdict::same], 225) << machine.name;
    EXPECT_GE(tally.covered, 279) << machine.name;
  }
}

TEST(ErrorRates, TwoPercentIsFound) {
  for (auto const& machine : simulated_machines) {
    auto tally = tally_of(machine, {1.02}, 1.02, 300);
    EXPECT_GE(tally.verdicts[Verdict::slower], 285) << machine.name;
    EXPECT_GE(tally.covered, 279) << machine.name;
  }
}

TEST(Simulated, ARareCostIsReportedAtItsMean) {
  for (double const share : {0.1, 1.0}) {
    auto tally = tally_of(simulated_machines[2], {1, 1500 * share}, 1 + share, 200);
    EXPECT_EQ(tally.verdicts[Verdict::slower], 200);
    EXPECT_NEAR(tally.mean_ratio - 1, share, 0.02 * share);
    EXPECT_GE(tally.covered, 186);
  }
}

TEST(PairedRatio, TrimsAnOutlyingWorkerButNotACostThatOnlySomeWorkersMeet) {
  Series const steady(30, Turns(11, {100, 100}));
  auto with_outlier = steady;
  with_outlier[4] = Turns(11, {200, 100});
  EXPECT_DOUBLE_EQ(paired_ratio(steady, with_outlier).value, 1);

  // The middle slice of eleven has 2/11 of the weight, so a third of the workers take 1.2 times.
  auto flushing = steady;
  for (std::size_t round = 0; round < 30; round += 3) flushing[round][5].time_ns += 110;
  EXPECT_NEAR(paired_ratio(steady, flushing).value, 1 + 0.2 / 3, 1e-9);
}

TEST(ErrorRates, ASuiteOfFiftyPassesAgainstItself) {
  Simulation simulation(simulated_machines[3], 7);
  int failed_suites = 0;
  for (int suite = 0; suite < 20; ++suite) {
    bool failed = false;
    for (int instance = 0; instance < 50; ++instance)
      failed |= simulation.compare({}, 50).decision.verdict == Verdict::slower;
    failed_suites += failed;
  }
  EXPECT_LE(failed_suites, 1);
}

TEST(Simulated, TheBestOfThirtyIsFoundWithLittleTimeForTheLosers) {
  std::vector<Code> codes(30, {2});
  codes[17].cost = 1;
  codes[4].cost = 1.001;
  codes[9].cost = 1.04;
  Simulation simulation(simulated_machines[0], 3);
  auto const all = rankings(simulation.run(codes, 29, std::nullopt));
  EXPECT_TRUE(all[17]->tied_with_best && all[4]->tied_with_best);
  EXPECT_EQ(all[9]->rank, 3);
  EXPECT_FALSE(all[9]->tied_with_best);
  EXPECT_LT(4 * simulation.slices_of(0), simulation.slices_of(17));
}

TEST(Rankings, WhatIsFarBehindIsNoTieEvenWithTooFewWorkersForAVerdict) {
  Samples const fast{.series = {{{1, 1}}, {{1, 1}}}};
  Samples const slow{.series = {{{66, 1}}, {{68, 1}}}};
  auto const all = rankings({{{&fast}, {&slow}}});
  EXPECT_EQ(all[1]->decision.verdict, Verdict::unsure);
  EXPECT_FALSE(all[1]->tied_with_best);
}

TEST(Rankings, WithNoIntervalAllAreTied) {
  Samples const fast{.series = {{{1, 1}}}};
  Samples const slow{.series = {{{1.2, 1}}}};
  EXPECT_TRUE(rankings({{{&fast}, {&slow}}})[1].value().tied_with_best);
}

TEST(Turns, DisturbedSlicesAreDroppedOnlyIfEveryWorkerHasEnoughOthers) {
  Turns mostly_clean(8, {1, 1});
  mostly_clean[0].is_disturbed = true;
  Turns disturbed(8, {1, 1, true});
  drop_disturbed(std::array{&mostly_clean, &disturbed});
  EXPECT_EQ(mostly_clean.size(), 8);
  drop_disturbed(std::array{&mostly_clean});
  EXPECT_EQ(mostly_clean.size(), 7);
}

TEST(PairedRatio, RoundsWithAStarvedWorkerAreLeftOutUnlessTheyAreMostOfThem) {
  Series const baseline(8, Turns(4, {100, 1}));
  Series candidate(8, Turns(4, {102, 1}));
  Turns const starved(4, {.time_ns = 150, .iterations = 1, .starved_ns = 1000});
  std::fill_n(candidate.begin(), 4, starved);
  EXPECT_NEAR(paired_ratio(baseline, candidate).value, 1.02, 1e-9);
  EXPECT_NEAR(paired_ratio(candidate, baseline).value, 1 / 1.02, 1e-9);
  EXPECT_EQ(paired_ratio(baseline, candidate).workers, 4);
  candidate[4] = starved;
  EXPECT_EQ(paired_ratio(baseline, candidate).workers, 8);
}

TEST(PairedRatio, StarvedRoundsDoNotHideASlowdownAtOneOffset) {
  auto const ratio_with_starved = [](std::size_t rounds, std::vector<std::size_t> const& starved) {
    Series const baseline(rounds, Turns(4, {100, 1}));
    Series candidate = baseline;
    for (std::size_t round = 1; round < rounds; round += 4) candidate[round] = Turns(4, {140, 1});
    for (auto const round : starved) candidate[round][0].starved_ns = 1e4;
    return paired_ratio(baseline, candidate, 16).value;
  };
  EXPECT_NEAR(ratio_with_starved(8, {1, 5}), 1.1, 1e-9);   // all the rounds of the slow offset
  EXPECT_NEAR(ratio_with_starved(12, {1, 5}), 1.1, 1e-9);  // one whole sweep is left
}

}  // namespace
}  // namespace benchdock::host
