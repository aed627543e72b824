// Trailers and their limits, on made-up comparisons.
#include <gmock/gmock.h>

#include "analysis/gate/outcome.hpp"
#include "model/acceptance.hpp"
#include "model/matching.hpp"
#include "report/report.hpp"
#include "report/warnings.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace gate_test {
namespace {

using namespace benchdock::host;
using testing::ElementsAre;
using testing::HasSubstr;

Comparison& add_instance(Results& run, std::string const& id, Verdict verdict, Interval ratio) {
  for (auto const& side : run.sides)
    run.results.push_back({.id = id, .case_name = id, .side = side, .time_ns = Interval{100}});
  return run.comparisons.emplace_back(Comparison{id, id, "old", "new", true, ratio, verdict, 0.01});
}

Results empty_comparison() {
  return {.complete = true, .mode = Mode::compare, .sides = {"old", "new"}};
}

Gate gate_with(Results run, std::vector<std::string> const& texts) {
  auto& gate = run.gate.emplace();
  for (auto const& text : texts) gate.acceptances.push_back({text});
  conclude_gate(run);
  return run.gate.value();
}

bool passes(Results const& run, std::vector<std::string> const& texts) {
  return gate_with(run, texts).outcome == GateOutcome::passed;
}

TEST(Trailers, AreFoundWhereSquashingLeavesThem) {
  EXPECT_THAT(
      trailers_in(
          "Subject\r\n\r\n    Benchdock-Accept: a 2x one\r\n      and two\r\n    other\n"
          "benchdock accepts trailers\nBENCHDOCK_ACCEPT : b removed why\nBenchdock-Accept:"),
      ElementsAre("a 2x one and two", "b removed why", ""));
}

TEST(Trailers, ALimitNeedsABoundAndAReason) {
  for (auto const* const text :
       {"", "a", "a 2x", "a 2 why", "a 0.5x why", "a slower why", "a infx why", "a -5% why",
        "a failed why", "a =2x why", "a hits=worse why", "a 5ms why"})
    EXPECT_THROW(read_acceptance(text), InputError) << text;
}

TEST(Acceptances, OnlyAChangeThatIsClearlyPastTheLimitFails) {
  auto run = empty_comparison();
  add_instance(run, "b/x", Verdict::slower, {1.5, 1.45, 1.55});
  EXPECT_TRUE(passes(run, {"b/x 1.46x why"}));
  EXPECT_TRUE(passes(run, {"b 50% why", "b/x 1.1x an earlier guess"}));
  for (auto const* const text :
       {"b/x 1.44x why", "b/x removed why", "b/x hits=2x why", "b/y 2x why"})
    EXPECT_FALSE(passes(run, {text})) << text;
}

TEST(Acceptances, WhatIsUndecidedPassesOnlyIfAllThatItCouldHideIsAccepted) {
  auto run = empty_comparison();
  add_instance(run, "b/x", Verdict::unsure, {1.2, 0.9, 1.7}).undecided = true;
  EXPECT_EQ(gate_with(run, {"b/x 1.6x why"}).outcome, GateOutcome::undecided);
  EXPECT_TRUE(passes(run, {"b/x 1.7x why"}));
}

TEST(Acceptances, EachMetricNeedsItsOwnAndTheSuggestedOnesAreEnough) {
  auto run = empty_comparison();
  add_instance(run, "b/x", Verdict::slower, {1.023, 1.021, 1.025}).metrics = {
      {"ratio", {{{4, 2}, Interval{0.5, 0.5, 0.5}}, Verdict::worse}},
      {"allocated_bytes", {{{0, 2048, "B"}}, Verdict::worse}},
      {"hits", {{{1, std::nullopt}}, Verdict::removed}}};
  std::vector<std::string> texts;
  for (auto const& trailer : gate_with(run, {}).trailers)
    texts.push_back(trailers_in(trailer).at(0));
  EXPECT_THAT(texts, ElementsAre("b/x 1.03x REASON", "b/x ratio=2.2x REASON",
                                 "b/x allocated_bytes=2048 REASON", "b/x hits=removed REASON"));
  EXPECT_TRUE(passes(run, texts));
  texts[2] = "b/x allocated_bytes=2KiB why";
  EXPECT_TRUE(passes(run, texts));
  for (auto const& [at, text] :
       {std::pair{2, "b/x allocated_bytes=1KiB why"}, {1, "b/x ratio=1.9x why"}}) {
    auto tighter = texts;
    tighter[at] = text;
    EXPECT_THAT(gate_with(run, tighter).reasons, ElementsAre(HasSubstr(text)));
  }
}

TEST(Renames, ABenchmarkThatGainsAnArgumentKeepsItsFirstValue) {
  Params const none;
  Params const one{{"arg0", std::int64_t{1}}};
  Params const two{{"arg0", std::int64_t{2}}};
  Params const named{{"size", std::int64_t{2}}};
  EXPECT_THAT(match_sides({{{"b/P", &none, "", "P"}},
                           {{"b/P", &one, "", "P/1"}, {"b/P", &two, "", "P/2"}}}),
              ElementsAre(Match{0, 0}, Match{std::nullopt, 1}));
  EXPECT_EQ(match_sides({{{"b/P", &one, "", "P/1"}}, {{"b/P", &named, "", "P/size:2"}}}).size(), 2);
}

/// Counts the lines of the text that are not within a fold. A fold's title is one line.
int unfolded_lines(std::string const& text) {
  int depth = 0;
  int count = 0;
  for (auto const& line : split(trim(text), '\n')) {
    count += depth == 0 && !line.empty() ? 1 : 0;
    depth += line.starts_with("<details>") ? 1 : line.starts_with("</details>") ? -1 : 0;
  }
  return count;
}

TEST(Comments, StayShortHoweverMuchHasChanged) {
  for (int const changed : {3, 400}) {
    auto run = empty_comparison();
    run.warnings = {"the machine is busy; try again later"};
    for (int i = 0; i < 400; ++i) {
      auto& comparison =
          add_instance(run, "b/x" + std::to_string(i),
                       i < changed  ? Verdict::slower
                       : i % 2 == 0 ? Verdict::same
                                    : Verdict::unsure,
                       i < changed ? Interval{2, 1.9, 2.1} : Interval{1, 0.98, 1.02});
      comparison.reached_by = {{.function = "parse"}};
    }
    run.gate = {.loosened = {"one", "two", "three", "four"}};
    conclude_gate(run);
    auto const comment = render({&run, 1}, Format::comment);
    EXPECT_LE(unfolded_lines(comment), 15) << comment;
    EXPECT_LT(comment.size(), 65'000);
    EXPECT_THAT(comment, testing::AllOf(HasSubstr("b/x2 2.4x REASON"),
                                        testing::Not(HasSubstr("try again"))));
  }
}

TEST(Comments, NameNoFolderOfTheCache) {
  EXPECT_EQ(without_cache_paths("both /my home/benchdock/.builds/0a.benchdock/source/a.so and "
                                "(/c/benchdock/.builds/1b.benchdock/build/b) load /usr/c.so"),
            "both a.so and (build/b) load /usr/c.so");
}

TEST(Columns, AreAsWideAsATerminalDrawsThem) { EXPECT_EQ(text_width("排序/e\u0301±"), 7); }

}  // namespace
}  // namespace gate_test
