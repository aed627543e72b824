// A run passes only if its `unsure` verdicts leave little open, and their advice can be followed.
#include <regex>

#include "host/engine/engine_fixture.hpp"
#include "report/report.hpp"

namespace benchdock::host {
namespace {

using testing::HasSubstr;

class Undecided : public EngineTest {
 protected:
  Results compare(SimulatedCase const& behaviour, Named<std::string> settings = {}) {
    auto request = comparison_of({{"x", behaviour}}, {{"x", behaviour}});
    request.selection.settings = std::move(settings);
    return run(request);
  }

  SimulatedCase const erratic{.cost_ns = 2e7, .layout_deviation = 1};
};

using ErrorRatesOfAdvice = Undecided;

TEST_F(Undecided, AnUnsureVerdictThatCouldHideTooMuchIsNoPassInAnyReport) {
  auto const results = compare(erratic);
  auto const& comparison = results.comparisons.at(0);
  ASSERT_GT(comparison.could_hide, 0.1);
  EXPECT_EQ(outcome_of(results), RunOutcome::undecided);
  auto const as = [&](Format format) { return render({&results, 1}, format); };
  for (auto const format : {Format::table, Format::markdown, Format::html})
    EXPECT_THAT(as(format), HasSubstr("1 undecided, which is no pass"));
  EXPECT_THAT(as(Format::json), HasSubstr(R"("undecided":true)"));
  EXPECT_THAT(as(Format::junit), HasSubstr(R"(type="undecided")"));
}

TEST_F(Undecided, TheBoundCanBeMovedOrTurnedOffAndAFailureWinsOverIt) {
  EXPECT_EQ(outcome_of(compare(erratic, {{"max_hidden", "none"}})), RunOutcome::passed);
  EXPECT_EQ(outcome_of(compare(erratic, {{"max_hidden", "2000%"}})), RunOutcome::passed);
  EXPECT_EQ(outcome_of(compare(erratic, {{"fail_on", "none"}})), RunOutcome::passed);
  EXPECT_EQ(outcome_of(compare(erratic, {{"fail_on", "+unsure"}})), RunOutcome::regressed);
}

TEST_F(Undecided, AnInstanceThatCouldHideTooMuchGetsTimeUntilItCannot) {
  SimulatedCase const noisy{.cost_ns = 2e7, .process_deviation = 0.15, .setup = Seconds(5)};
  for (int trial = 0; trial < 20; ++trial)
    EXPECT_EQ(outcome_of(compare(noisy)), RunOutcome::passed);
}

TEST_F(ErrorRatesOfAdvice, TheAdviceSettlesNoiseBetweenProcesses) {
  SimulatedCase const noisy{.cost_ns = 2e7, .process_deviation = 0.06};
  int advised = 0;
  int settled = 0;
  for (int trial = 0; trial < 40; ++trial) {
    auto const message = compare(noisy, {{"threshold", "3%"}}).comparisons.at(0).message;
    std::smatch found;
    if (!std::regex_search(message, found, std::regex("^--processes (\\d+) should"))) continue;
    ++advised;
    settled +=
        compare(noisy, {{"threshold", "3%"}, {"processes", found[1]}}).comparisons[0].verdict ==
        Verdict::same;
  }
  EXPECT_GE(advised, 5);
  EXPECT_GE(settled, 0.9 * advised);
}

TEST_F(ErrorRatesOfAdvice, MoreProcessesAloneAreNotAdvisedAgainstTheSpreadBetweenLayouts) {
  for (int trial = 0; trial < 10; ++trial) {
    auto const results = compare({.cost_ns = 2e7, .layout_deviation = 0.02}, {{"threshold", "2%"}});
    EXPECT_THAT(results.comparisons.at(0).message,
                testing::Not(testing::StartsWith("--processes")));
  }
}

}  // namespace
}  // namespace benchdock::host
