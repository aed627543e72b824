// What the policies choose, and what that costs, on a clock that only the branches move.
#include <random>

#include "choose_fastest/choose.hpp"
#include "plugins/pipeline/elements.hpp"

namespace choose_fastest {
namespace {

using namespace pipeline;

/// Element x costs `cost(branch, x)` nanoseconds.
class Simulation {
 public:
  using Cost = std::function<double(int, int64_t)>;

  Simulation(Policy policy, Cost cost, int count = 2, std::uint64_t pass = 0)
      : cost_(std::move(cost)), pass_(pass) {
    for (int i = 0; i < count; ++i) {
      auto const charge = calling([this, i](int64_t x) { return now += Duration(cost_(i, x)), x; });
      branches.emplace_back([charge](Stream const& input) { return map(input, charge); });
    }
    use(branch(range(INT64_MAX), branches, {.policy = policy, .clock = clock}));
  }

  void use(Stream const& stream) { cursor_ = stream.open({.pass = pass_}); }

  /// Reads on, and gives the chosen branch, or -1.
  double read(int64_t count) {
    Drain(cursor_->stream(), {}).read(*cursor_, count);
    return cursor_->counter("chosen_branch").value_or(-1);
  }

  void save_and_restore() {
    cursor_ = resume(cursor_->stream(), checkpoint(*cursor_), {.pass = pass_});
  }

  Duration now{};
  Clock clock = [this] { return now; };
  std::vector<Branch> branches;

 private:
  Cost cost_;
  std::uint64_t pass_;
  std::unique_ptr<Cursor> cursor_;
};

double drifting(int branch, int64_t x) { return (x < 2500) == (branch == 0) ? 100 : 400; }

TEST(Policies, FindTheFastBranchInAnyPlaceThoughTheFirstElementIsSlow) {
  for (auto const policy : {Policy::once, Policy::adaptive}) {
    for (int fast = 0; fast < 3; ++fast) {
      Simulation simulation(
          policy, [=](int branch, int64_t x) { return x == 0           ? 1e6
                                                      : branch == fast ? 100
                                                                       : 150; },
          3);
      EXPECT_EQ(simulation.read(30), -1);
      EXPECT_EQ(simulation.read(1), fast);
    }
  }
}

TEST(Policies, ACheckpointKeepsTheTimingsAndTheChoice) {
  for (auto const policy : {Policy::once, Policy::adaptive}) {
    Simulation whole(policy, drifting);
    Simulation interrupted(policy, drifting);
    for (int i = 0; i < 4000; ++i) {
      interrupted.save_and_restore();
      auto const chosen = interrupted.read(1);
      if (i < 1000) {
        ASSERT_EQ(chosen, whole.read(1)) << i;
      }
    }
    EXPECT_EQ(interrupted.read(1), policy == Policy::once ? 0 : 1);
  }
}

TEST(Once, IsDecidedByOneStallAndNeverLooksAgain) {
  Simulation simulation(Policy::once,
                        [](int branch, int64_t x) { return x == 5 ? 1e4 : 100 + 100 * branch; });
  EXPECT_EQ(simulation.read(100'000), 1);
}

TEST(Adaptive, EndsOnTheBestBranchDespiteAStallAnywhere) {
  int right = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    // Half of the stalls fall in the first race, where they can do harm.
    auto const stall = static_cast<int64_t>(random() % (seed < 100 ? 20 : 5000));
    int const best = static_cast<int>(random() % 2);
    auto const cost = [&](int branch, int64_t x) {
      return (branch == best ? 100 : 150) * (x == stall ? 100 : 1) +
             static_cast<double>(random() % 20);
    };
    Simulation simulation(Policy::adaptive, cost, 2, seed);
    right += simulation.read(seed < 100 ? 200 : 5000) == best ? 1 : 0;
  }
  EXPECT_EQ(right, 200);
}

TEST(Adaptive, GoesByTheMeanAndNotByTheUsualCost) {
  Simulation simulation(Policy::adaptive, [](int branch, int64_t x) {
    return branch == 1 ? 200 : x % 5 == 4 ? 1500 : 100;
  });
  EXPECT_EQ(simulation.read(200), 1);
}

TEST(Adaptive, SpendsAboutTwoPercentOnTrialsAndKeepsTrying) {
  for (double const slow : {110, 200, 1000}) {
    double spent_on_slow = 0;
    Simulation simulation(Policy::adaptive, [&](int branch, int64_t) {
      return branch == 1 ? 100 : (spent_on_slow += slow, slow);
    });
    simulation.read(5000);
    EXPECT_LT(simulation.now.count(), 1.05 * 5000 * 100);
    simulation.read(200'000);
    EXPECT_NEAR(spent_on_slow / simulation.now.count(), 0.0125, 0.0075);
  }
}

TEST(Adaptive, FollowsADriftAndSoBeatsOnceAndBothBranches) {
  Simulation once(Policy::once, drifting);
  Simulation adaptive(Policy::adaptive, drifting);
  EXPECT_EQ(once.read(5000), 0);
  EXPECT_EQ(adaptive.read(5000), 1);
  EXPECT_LT(adaptive.now, 0.8 * std::min(once.now, Duration(2500 * (100 + 400))));
}

TEST(Adaptive, DoesNotRaceForLongBetweenEqualBranches) {
  Simulation simulation(Policy::adaptive, [](int, int64_t x) { return 100 + x % 3; });
  EXPECT_GE(simulation.read(41), 0);
}

TEST(Adaptive, TriesTheBranchesInRandomOrder) {
  int starts[2] = {};
  for (std::uint64_t pass = 0; pass < 100; ++pass) {
    Simulation(
        Policy::adaptive, [&](int branch, int64_t) { return ++starts[branch]; }, 2, pass)
        .read(1);
  }
  EXPECT_NEAR(starts[0], 50, 25);
}

TEST(Streams, GoOnWithTheFastestAloneAlsoAfterACheckpoint) {
  Simulation simulation(
      Policy::once, [](int branch, int64_t) { return branch == 1 ? 100 : 200; }, 3);
  std::vector<Stream> inputs;
  inputs.reserve(3);
  for (auto const& apply : simulation.branches) inputs.push_back(apply(range(100)));
  simulation.use(stream(inputs, 10, simulation.clock));
  EXPECT_EQ(simulation.read(9), -1);
  simulation.save_and_restore();
  EXPECT_EQ(simulation.read(100), 1);
  EXPECT_EQ(simulation.now.count(), 10 * 500 + 90 * 100);
}

}  // namespace
}  // namespace choose_fastest
