// Histories of 200 commits, whose links the engine measures on simulated machines of several
// speeds. BENCHDOCK_TEST_SEEDS sets how many histories there are, and each number gives other ones.
#include <gmock/gmock.h>

#include <numeric>

#include "analysis/history/follow.hpp"
#include "analysis/history/links.hpp"
#include "host/engine/engine_fixture.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

/// A fifth of the commits change code, and each of those reaches every instance.
class ErrorRatesOfAHistory : public EngineTest {
 protected:
  static constexpr std::size_t length = 200;
  static constexpr int instances = 20;

  static std::string id_of(int instance) { return "demo/case" + std::to_string(instance); }

  void start(unsigned seed) {
    random_.seed(seed);
    commits.clear();
    links.clear();
    for (std::size_t i = 0; i <= length; ++i)
      commits.push_back({.commit = Digest().add(seed).add(i).add("commit").hex()});
    std::vector<std::size_t> all(length);
    std::iota(all.begin(), all.end(), 1);
    changes.clear();
    std::ranges::sample(all, std::back_inserter(changes), length / 5, random_);
    for (int i = 0; i < instances; ++i) costs[id_of(i)].assign(length + 1, 1);
  }

  void plant(std::string const& id, std::size_t commit, double factor) {
    for (auto i = commit; i <= length; ++i) costs[id][i] *= factor;
  }

  std::size_t any_change() { return changes[random_() % changes.size()]; }

  /// Does what the command does for the commits up to `last`.
  Results follow(std::size_t last = length) {
    for (auto to = static_cast<std::size_t>(std::ranges::count_if(links, &Link::is_whole)) + 1;
         to <= last; ++to) {
      std::set<std::string> all;
      for (auto const& [id, own] : costs) all.insert(id);
      measure({to - 1, to}, Attempt::search, all);
      links.back().is_whole = true;
    }
    Chain chain({commits.begin(), commits.begin() + last + 1}, links, {},
                [](auto const&) { return true; });
    Results results;
    follow_chain(chain, std::bind_front(&ErrorRatesOfAHistory::measure, this), results);
    return results;
  }

  std::vector<Revision> commits;
  std::vector<std::size_t> changes;
  std::map<std::string, std::vector<double>> costs;
  std::vector<Link> links;

 private:
  Link measure(CommitPair pair, Attempt attempt, std::set<std::string> const& ids) {
    Link link{{.attempt = attempt}, commits[pair.from], commits[pair.to]};
    if (std::ranges::none_of(changes, [&](auto at) { return pair.contains({at - 1, at}); })) {
      link.unchanged.assign(ids.begin(), ids.end());
      return links.emplace_back(link);
    }
    auto const speed = std::uniform_real_distribution(1.0, 2.0)(random_);
    auto const cases_at = [&](std::size_t commit) {
      Named<SimulatedCase> cases;
      for (auto const& id : ids)
        cases.emplace_back(id.substr(id.find('/') + 1),
                           SimulatedCase{1e7 * speed * costs[id][commit], 0.005, 0.003, 0.02});
      return cases;
    };
    auto request = comparison_of(cases_at(pair.from), cases_at(pair.to));
    if (attempt == Attempt::longer_confirmation) request.selection.settings = {{"time", "4s"}};
    auto results = run(request);
    results.link = link;
    results.context.revisions = {link.from, link.to};
    for (std::size_t side = 0; side < 2; ++side)
      results.context.revisions[side].label = results.sides[side];
    return links.emplace_back(links_of(results).at(0));
  }

  std::mt19937 random_;
};

TEST_F(ErrorRatesOfAHistory, StepsAndSlidesAreFoundAndTheBandHoldsTheTruth) {
  char const* const given = std::getenv("BENCHDOCK_TEST_SEEDS");
  auto const histories = given != nullptr ? std::stoi(given) : 2;
  constexpr int stepping = 10;
  auto const sliding = id_of(stepping);
  int placed = 0;
  int slides = 0;
  int held = 0;
  std::size_t false_steps = 0;
  std::size_t false_slides = 0;
  for (int seed = 0; seed < histories; ++seed) {
    start(100 * histories + seed);
    std::set<std::pair<std::string, std::string>> planted;
    for (int i = 0; i < stepping; ++i) {
      auto const at = any_change();
      plant(id_of(i), at, i % 2 == 0 ? 1.02 : 1 / 1.02);
      planted.emplace(id_of(i), commits[at].commit);
    }
    for (auto const at : std::span(changes).subspan(10, 20))
      plant(sliding, at, std::pow(1.05, 0.05));
    auto const results = follow();
    auto const found = std::ranges::count_if(
        results.steps, [&](Step const& step) { return planted.contains({step.id, step.commit}); });
    auto const own_slides = std::ranges::count(results.slides, sliding, &Slide::id);
    placed += found;
    slides += own_slides > 0 ? 1 : 0;
    false_steps += results.steps.size() - found;
    false_slides += results.slides.size() - own_slides;
    ASSERT_EQ(results.history.size(), instances);
    for (auto const& [id, metric, points] : results.history) {
      ASSERT_EQ(points.size(), length + 1);
      auto const truth = costs[id].back();
      held += points.back().ratio.low <= truth && truth <= points.back().ratio.high ? 1 : 0;
    }
  }
  std::cout << fmt::format(
      "{} histories: {} of {} steps placed, {} slides found, {} false steps, {} false slides, and "
      "the truth in {} of {} bands\n",
      histories, placed, stepping * histories, slides, false_steps, false_slides, held,
      instances * histories);
  EXPECT_GE(placed, 0.95 * stepping * histories);
  EXPECT_GE(slides, 0.95 * histories);
  EXPECT_LE(false_steps + false_slides, histories);
  EXPECT_GE(held, 0.9 * instances * histories);
}

TEST_F(ErrorRatesOfAHistory, ANewCommitCostsOneComparisonAndNowAndThenMore) {
  start(100);
  plant(id_of(0), changes[7], 1.3);
  for (auto const at : changes) plant(id_of(1), at, 1.003);
  std::map<std::size_t, int> commits_by_cost;
  Results results;
  for (std::size_t last = 1; last <= length; ++last) {
    auto const before = links.size();
    results = follow(last);
    ++commits_by_cost[std::min<std::size_t>(links.size() - before, 3)];
  }
  std::cout << fmt::format("commits that cost 1, 2 and more comparisons: {}, {}, {}\n",
                           commits_by_cost[1], commits_by_cost[2], commits_by_cost[3]);
  EXPECT_GE(commits_by_cost[1], 0.8 * length);
  EXPECT_LE(commits_by_cost[3], 0.08 * length);

  // The links alone tell the same, and a second command measures nothing.
  auto const stored = links.size();
  auto const told = history_of(links);
  follow();
  EXPECT_EQ(links.size(), stored);
  ASSERT_EQ(told.steps.size(), results.steps.size());
  EXPECT_EQ(told.steps.at(0).commit, commits[changes[7]].commit);
  ASSERT_EQ(told.slides.size(), results.slides.size());
  EXPECT_GT(told.slides.at(0).ratio.estimate, 1.08);
  EXPECT_EQ(told.slides.at(0).message, "");
}

}  // namespace
}  // namespace benchdock::host
