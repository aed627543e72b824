// The search of a bisection, on made-up histories with seeded noise.
#include "engine/bisect/search.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

namespace benchdock::host {
namespace {

class MadeUpHistory {
 public:
  static constexpr std::size_t length = 64;

  explicit MadeUpHistory(unsigned seed = 0) : random(seed) {
    for (std::size_t i = 0; i <= length; ++i) commits_.push_back({.commit = std::to_string(i)});
  }

  void add_step(std::string const& id, std::size_t commit, double factor) {
    auto& times = times_.try_emplace(id, length + 1, 1.0).first->second;
    for (auto i = commit; i <= length; ++i) times[i] *= factor;
  }

  Results search() {
    std::vector<std::string> ids;
    ids.reserve(times_.size());
    for (auto const& [id, times] : times_) ids.push_back(id);
    Results results;
    search_commits(commits_, *compare({0, length}, ids, Attempt::search),
                   std::bind_front(&MadeUpHistory::compare, this), results);
    return results;
  }

  std::mt19937 random;
  std::set<std::size_t> broken;
  std::set<std::size_t> built;
  double noise = 0.003;
  /// A first look at a range that ends here sees a slowdown that is not there.
  std::optional<std::size_t> unlucky;

 private:
  std::optional<std::vector<Probe>> compare(CommitPair pair, std::vector<std::string> const& ids,
                                            Attempt attempt) {
    built.insert({pair.from, pair.to});
    if (broken.contains(pair.to)) return std::nullopt;
    bool const is_longer =
        attempt == Attempt::longer_search || attempt == Attempt::longer_confirmation;
    auto const error = is_longer ? noise / 2 : noise;
    std::vector<Probe> probes;
    for (auto const& id : ids) {
      auto ratio = times_[id][pair.to] / times_[id][pair.from] *
                   std::normal_distribution(1.0, error)(random);
      if (unlucky == pair.to && attempt == Attempt::search) ratio *= 1.05;
      auto const change = std::abs(ratio - 1);
      auto const verdict = change > std::max(0.01, 3 * error)
                               ? (ratio > 1 ? Verdict::slower : Verdict::faster)
                           : change + 2 * error < 0.01 ? Verdict::same
                                                       : Verdict::unsure;
      probes.push_back({id, commits_[pair.from].commit, commits_[pair.to].commit, attempt,
                        Health::ok, Health::ok,
                        Interval{ratio, ratio - 2 * error, ratio + 2 * error}, verdict, 0.01});
    }
    return probes;
  }

  std::vector<Revision> commits_;
  std::map<std::string, std::vector<double>> times_;
};

std::vector<std::size_t> culprits_of(Results const& results) {
  std::vector<std::size_t> commits(results.steps.size());
  std::ranges::transform(results.steps, commits.begin(),
                         [](Step const& step) { return std::stoul(step.commit); });
  return commits;
}

TEST(CommitSearch, FindsTwoStepsAmongBrokenCommitsWithFewBuilds) {
  int right = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    MadeUpHistory history(seed);
    std::vector<std::size_t> order(MadeUpHistory::length - 1);
    std::iota(order.begin(), order.end(), 1);
    std::ranges::shuffle(order, history.random);
    history.add_step("x", order[0], 1.04);
    history.add_step("x", order[1], 1.15);
    history.broken = {order.begin() + 2, order.begin() + 8};
    auto const results = history.search();
    std::vector const planted{std::min(order[0], order[1]), std::max(order[0], order[1])};
    right += culprits_of(results) == planted && results.slides.empty() && history.built.size() <= 20
                 ? 1
                 : 0;
  }
  EXPECT_GE(right, 285);
}

TEST(CommitSearch, FindsNothingInAFlatHistory) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    MadeUpHistory history(seed);
    history.add_step("x", 0, 1);
    history.unlucky = seed % 2 == 0 ? std::optional(MadeUpHistory::length) : std::nullopt;
    auto const results = history.search();
    EXPECT_TRUE(results.steps.empty() && results.slides.empty()) << seed;
  }
}

TEST(CommitSearch, InstancesShareTheirBuilds) {
  MadeUpHistory history;
  history.noise = 1e-4;
  for (char const* const id : {"a", "b", "c"}) history.add_step(id, 21, 1.1);
  history.add_step("d", 22, 0.9);
  EXPECT_THAT(culprits_of(history.search()), testing::UnorderedElementsAre(21, 21, 21, 22));
  EXPECT_LE(history.built.size(), 9);
}

TEST(CommitSearch, FindsStepsThatCancelAtTheEnds) {
  MadeUpHistory history;
  history.add_step("x", 10, 1.25);
  history.add_step("x", 20, 0.8);
  EXPECT_THAT(culprits_of(history.search()), testing::ElementsAre(10, 20));
}

TEST(CommitSearch, TellsASlideFromAStep) {
  MadeUpHistory history;
  history.noise = 5e-4;
  for (std::size_t commit = 1; commit <= 32; ++commit) history.add_step("x", commit, 1.003);
  history.add_step("x", 50, 1.1);
  auto const results = history.search();
  EXPECT_THAT(culprits_of(results), testing::ElementsAre(50));
  ASSERT_EQ(results.slides.size(), 1);
  EXPECT_EQ(results.slides[0].commits, 32);
  EXPECT_NEAR(results.slides[0].ratio.estimate, 1.1, 0.005);
}

TEST(CommitSearch, WarnsWhereNoiseCouldHideAStep) {
  MadeUpHistory history;
  history.noise = 0.03;
  history.add_step("x", 0, 1);
  EXPECT_THAT(history.search().warnings, testing::Contains(testing::HasSubstr("x is unsure from")));
}

}  // namespace
}  // namespace benchdock::host
