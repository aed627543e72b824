// Tests the leaderboard, and each format of it, on made-up results.
#include "analysis/leaderboard.hpp"

#include <gmock/gmock.h>

#include "report/report.hpp"

namespace {

using namespace benchdock::host;
using testing::HasSubstr;

/// A variant's time over the baseline's, or how it ended without one.
using Entry = std::variant<double, Status>;

/// Each variant has an entry for each size. The first variant that has a time is compared with.
Results contest_of(Named<std::vector<Entry>> const& variants, double margin = 0.01) {
  Results run{.complete = true};
  for (std::int64_t size = 0; size < std::ssize(variants[0].second); ++size) {
    auto const group = "p/c/size:" + std::to_string(size);
    std::optional<Result> baseline;
    for (auto const& [name, entries] : variants) {
      auto& result =
          run.results.emplace_back(Result{.id = std::string(group).append("/impl:").append(name),
                                          .case_name = "p/c",
                                          .params = {{"size", size}, {"impl", name}},
                                          .group = group,
                                          .variants = "impl",
                                          .position = size});
      if (auto const* const status = std::get_if<Status>(&entries[size])) {
        result.status = *status;
        result.message = "its reason";
        continue;
      }
      auto const time = std::get<double>(entries[size]);
      result.time_ns = {100 * time};
      result.tied_with_best = false;
      if (!baseline) {
        baseline = result;
        continue;
      }
      auto const ratio = 100 * time / baseline->time_ns.value().estimate;
      run.comparisons.push_back(
          {.baseline = baseline->id,
           .candidate = result.id,
           .ratio = Interval{ratio, ratio / (1 + margin), ratio * (1 + margin)},
           .threshold = 0.01});
    }
  }
  conclude_contests(run);
  return run;
}

std::vector<std::string> ranks_of(Results const& run) {
  std::vector<std::string> ranks;
  for (auto const& row : leaderboard_of(run))
    ranks.push_back(row.variant + (row.rank ? " " + std::to_string(*row.rank) : ""));
  return ranks;
}

TEST(Leaderboard, GivesTheGeometricMeanAndTheWorstInstance) {
  auto const row = leaderboard_of(contest_of({{"base", {1.0, 1.0}}, {"fast", {0.125, 0.5}}})).at(0);
  EXPECT_EQ(row.variant, "fast");
  EXPECT_DOUBLE_EQ(row.speedup.value().estimate, 4);
  EXPECT_NEAR(row.speedup.value().high, 4 * 1.01, 1e-9);
  EXPECT_EQ(row.worst, "p/c/size:1/impl:fast");
  EXPECT_DOUBLE_EQ(row.worst_speedup.value(), 2);
}

TEST(Leaderboard, FailingAnywhereGivesNoRankAndDecliningRanksLast) {
  auto const run = contest_of({{"base", {1.0, 1.0, 1.0}},
                               {"wrong", {0.1, Status::crashed, Status::wrong}},
                               {"picky", {0.1, 0.1, Status::skipped}},
                               {"absent", {Status::skipped, Status::skipped, Status::skipped}},
                               {"slow", {2.0, 2.0, 2.0}}});
  EXPECT_THAT(ranks_of(run),
              testing::ElementsAre("base 1", "slow 2", "picky 3", "absent", "wrong"));
  auto const rows = leaderboard_of(run);
  EXPECT_EQ(rows[2].declined, 1);
  EXPECT_EQ(rows[4].status, Status::wrong);
  EXPECT_EQ(rows[4].worst, "p/c/size:2/impl:wrong");
  EXPECT_FALSE(rows[4].speedup);
}

TEST(Leaderboard, RanksThatCannotBeToldApartAreSharedButDoNotChain) {
  Named<std::vector<Entry>> const variants{
      {"base", {1.0, 1.0}}, {"a", {0.50, 0.50}}, {"b", {0.52, 0.52}}, {"c", {0.55, 0.55}}};
  EXPECT_THAT(ranks_of(contest_of(variants, 0.05)),
              testing::ElementsAre("a 1", "b 1", "c 3", "base 4"));
  EXPECT_THAT(ranks_of(contest_of(variants, 0.01)),
              testing::ElementsAre("a 1", "b 2", "c 3", "base 4"));
}

TEST(Leaderboard, ABaselineThatDeclinesGivesWayToOneThatServesAll) {
  auto const rows = leaderboard_of(
      contest_of({{"base", {Status::skipped, 1.0}}, {"a", {4.0, 4.0}}, {"b", {2.0, 2.0}}}));
  EXPECT_EQ(rows.at(0).baseline, "a");
  EXPECT_DOUBLE_EQ(rows.at(0).speedup.value().estimate, 2);
}

TEST(Leaderboard, AVariantThatIsWrongAtOneSizeHasNoRankAtAnother) {
  auto run = contest_of({{"base", {1.0, 1.0}},
                         {"cheat", {0.1, Status::wrong}},
                         {"a", {0.5, 0.5}},
                         {"b", {0.502, 0.5}}});
  for (std::size_t i = 0; int const rank : {4, 1, 2, 3}) run.results[i++].rank = rank;
  conclude_contests(run);
  conclude_contests(run);
  EXPECT_FALSE(run.results[1].rank);
  EXPECT_THAT(run.results[1].warnings,
              testing::ElementsAre(HasSubstr("size:1/impl:cheat is wrong")));
  EXPECT_EQ(run.results[2].rank, 1);
  EXPECT_EQ(run.results[3].tied_with_best, true);
  EXPECT_EQ(run.results[0].rank, 3);
  EXPECT_EQ(run.results[0].tied_with_best, false);
}

TEST(Leaderboard, NeedsSeveralGroups) {
  EXPECT_TRUE(leaderboard_of(contest_of({{"base", {1.0}}, {"fast", {0.5}}})).empty());
}

TEST(Leaderboard, IsInEachFormatAndItsNamesStayText) {
  auto const run =
      contest_of({{"base", {1.0, 1.0}}, {"<b>|", {0.5, 0.25}}, {"bad", {0.1, Status::wrong}}});
  auto const as = [&](Format format) { return render({&run, 1}, format); };
  EXPECT_THAT(as(Format::table),
              testing::ContainsRegex("1 +<b>\\| +2\\.83x \\[2\\.80, 2\\.86\\] +2\\.00x at size:0"));
  EXPECT_THAT(as(Format::table), HasSubstr("wrong at size:1: its reason"));
  EXPECT_THAT(as(Format::markdown), HasSubstr("| 1 | `<b>\\|` | 2.83x [2.80, 2.86] |"));
  EXPECT_THAT(as(Format::csv),
              testing::AllOf(HasSubstr(",leaderboard_rank,"), HasSubstr(",ok,1,2.828")));
  EXPECT_THAT(as(Format::json),
              HasSubstr(R"({"case":"p/c","variant":"<b>|","status":"ok","rank":1,)"));
  EXPECT_THAT(as(Format::html), HasSubstr(R"("variant":"\u003cb>|")"));
}

}  // namespace
