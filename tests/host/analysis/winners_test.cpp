// Chooses winners from made-up results, and exports them.
#include "analysis/winners.hpp"

#include <gmock/gmock.h>

#include "report/export.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Adds a group, whose finalists are listed from the fastest on. Those within 2% are tied.
void add_final(Results& run, std::int64_t size, Named<double> const& times) {
  auto const group = "p/c/size:" + std::to_string(size);
  std::int64_t rank = 0;
  for (auto const& [name, time] : times) {
    run.results.push_back({.id = group + "/way:" += name,
                           .case_name = "p/c",
                           .params = {{"size", size}, {"way", name}},
                           .time_ns = Interval{time},
                           .group = group,
                           .variants = "way",
                           .rank = ++rank,
                           .tied_with_best = time < 1.02 * times[0].second,
                           .finalist = true});
  }
}

TEST(Winners, ATieGoesToTheVariantThatAlsoWinsElsewhere) {
  Results run;
  add_final(run, 1, {{"a", 100}, {"b", 101}});
  add_final(run, 2, {{"b", 100}, {"a", 150}});
  choose_winners(run);
  ASSERT_EQ(run.winners.size(), 2);
  EXPECT_EQ(run.winners[0].variant, "b");
  EXPECT_THAT(run.winners[0].tied, testing::ElementsAre("a"));
  EXPECT_EQ(run.winners[0].params, (Params{{"way", std::string("b")}}));
  EXPECT_EQ(run.winners[0].shape, (Params{{"size", std::int64_t{1}}}));
  EXPECT_THAT(run.winners[1].tied, testing::IsEmpty());
}

TEST(Winners, OneChoiceForAllLosesTheGeometricMean) {
  Results run;
  add_final(run, 1, {{"a", 100}, {"b", 121}});
  add_final(run, 2, {{"b", 100}, {"a", 150}});
  choose_winners(run);
  auto const& choice = run.single_choices.at(0);
  EXPECT_EQ(choice.variant, "b");
  EXPECT_NEAR(choice.loss, 0.1, 1e-9);
  EXPECT_NEAR(choice.worst_loss, 0.21, 1e-9);
  EXPECT_EQ(choice.worst, "p/c/size:1");
}

TEST(Winners, AVariantThatFailsAnywhereWinsNowhere) {
  Results run{.complete = true};
  add_final(run, 1, {{"a", 100}, {"b", 200}});
  add_final(run, 2, {{"a", 100}});
  run.results.back().status = Status::crashed;
  choose_winners(run);
  ASSERT_EQ(run.winners.size(), 1);
  EXPECT_EQ(run.winners[0].variant, "b");
  EXPECT_THAT([&] { render_export(run, "w.hpp"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("p/c/size:2 has no winner")));
}

TEST(Winners, UsersTextStaysTextInAHeader) {
  Results run{.complete = true, .context = {.cpu = "x\\\n#error"}};
  add_final(run, 1, {{"a\"};\n#error", 100}});
  run.results[0].params[0].first = "class";
  choose_winners(run);
  EXPECT_THAT(render_export(run, "1 w.hpp"),
              testing::AllOf(testing::Not(testing::HasSubstr("\n#error")),
                             testing::HasSubstr("namespace x1_w {"),
                             testing::HasSubstr("std::int64_t class_;"),
                             testing::HasSubstr(R"("a\042};\012#error")")));
}

}  // namespace
}  // namespace benchdock::host
