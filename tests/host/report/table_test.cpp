// Tests the report for a terminal, on made-up figures.
#include <gmock/gmock.h>

#include "report/report.hpp"

namespace benchdock::host {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string table_of(Results const& run, bool colour = false) {
  return render({&run, 1}, Format::table, colour);
}

Interval around(double value) { return {value, value * 0.994, value * 1.006}; }

Result timed(std::string const& id, double time_ns, std::string const& side = {}) {
  return {.id = id, .case_name = id, .side = side, .time_ns = around(time_ns)};
}

Result variant(std::string const& algorithm, double time_ns, std::int64_t rank) {
  return {.id = algorithm,
          .case_name = "sorting/sort",
          .params = {{"size", std::int64_t{100'000}}, {"algorithm", algorithm}},
          .time_ns = around(time_ns),
          .items = 1e5,
          .group = "sorting/sort/size:100000",
          .variants = "algorithm",
          .rank = rank};
}

/// Adds the candidate's result, and its comparison with a baseline of 100 ns.
void add_side(Results& run, std::string const& id, std::string const& side, double ratio,
              Verdict verdict) {
  if (side == run.sides.at(1)) run.results.push_back(timed(id, 100, run.sides.front()));
  run.results.push_back(timed(id, 100 * ratio, side));
  run.comparisons.push_back({id, id, run.sides.front(), side, true, around(ratio), verdict});
}

TEST(Table, RanksVariantsAndGivesAFailureNoTime) {
  Results run{.complete = true};
  run.results = {variant("heap", 0, 0), variant("stable", 6.03e6, 2), variant("quick", 5.12e6, 1)};
  run.results[0].status = Status::wrong;
  run.results[0].message = "the keys end up in order";
  run.results[0].time_ns.reset();
  run.results[0].rank.reset();
  run.comparisons = {{"quick", "stable", "", "", true, around(1.18), Verdict::slower}};
  EXPECT_EQ(table_of(run), R"(sorting/sort   size:100000
  algorithm             time   items/s   against quick
  quick       5.12 ms ± 0.6%    19.5 M
  stable      6.03 ms ± 0.6%    16.6 M   1.18x slower [1.17, 1.19]
  heap        wrong: the keys end up in order

2 ok, 1 wrong
)");
}

TEST(Table, ShowsTies) {
  Results run{.results = {variant("quick", 100, 1), variant("stable", 100, 2)}};
  run.results[1].tied_with_best = true;
  EXPECT_THAT(table_of(run), testing::ContainsRegex("stable .* tied with the best"));
}

TEST(Table, LabelsLatencyAndTotalThroughput) {
  Results run{.results = {timed("a/b", 1000)}};
  run.results[0].concurrency = 4;
  EXPECT_THAT(table_of(run),
              HasSubstr("latency   total calls/s\n  1.00 us ± 0.6%          4.00 M"));
}

TEST(Table, GivesAGpusBandwidthAsAShareOfItsPeak) {
  Results run{.results = {timed("a/b", 1000)}};
  run.results[0].clock = ClockKind::gpu;
  run.results[0].bytes = 1500;
  run.results[0].counters = {{"peak_bytes_per_second", 2e9}};
  EXPECT_THAT(table_of(run),
              HasSubstr("of peak   clock\n  1.00 us ± 0.6%    1.50 G       75%     gpu\n"));
}

TEST(Table, KeepsTheDigitsOfASmallRatio) {
  Results run{.mode = Mode::compare, .sides = {"old", "new"}};
  add_side(run, "a/b", "new", 0.0042, Verdict::unsure);
  EXPECT_THAT(table_of(run), HasSubstr("unsure, 0.0042x"));
}

TEST(Table, PutsTheWorstVerdictFirstAndDropsNothing) {
  Results run{.complete = true, .mode = Mode::compare, .sides = {"old", "new"}};
  add_side(run, "a/fast", "new", 0.5, Verdict::faster);
  add_side(run, "a/hazy", "new", 1.02, Verdict::unsure);
  run.comparisons.back().message = "try --time 5s";
  add_side(run, "a/slow", "new", 1.5, Verdict::slower);
  run.results.push_back(timed("a/gone", 100, "old"));
  run.comparisons.push_back({"a/gone", "a/gone", "old", "new", true, {}, Verdict::removed});
  run.results.push_back({.id = "a/idle", .side = "new", .status = Status::skipped});
  EXPECT_EQ(table_of(run), R"(  instance             old              new   verdict
  a/slow     100 ns ± 0.6%    150 ns ± 0.6%   1.50x slower [1.49, 1.51]
  a/gone     100 ns ± 0.6%                -   removed
  a/hazy     100 ns ± 0.6%    102 ns ± 0.6%   unsure, 1.020x [1.014, 1.026]
    try --time 5s
  a/fast     100 ns ± 0.6%   50.0 ns ± 0.6%   2.00x faster [1.99, 2.01]

  not compared
  a/idle (new)   skipped

1 slower, 1 faster, 1 unsure, 1 removed; geometric mean of the ratios 0.91x [0.91, 0.92]; 2 of 5 not compared
)");
}

TEST(Table, HasOneTableForManySidesAndMarksWhatIsUnpaired) {
  Results run{.mode = Mode::compare, .sides = {"v1", "v2", "v3"}};
  add_side(run, "a/b", "v2", 1, Verdict::same);
  add_side(run, "a/b", "v3", 2, Verdict::slower);
  run.comparisons.back().paired = false;
  EXPECT_THAT(table_of(run),
              testing::StartsWith(R"(  instance         side            time   against v1
  a/b              v1     100 ns ± 0.6%
                   v2     100 ns ± 0.6%   same [0.994, 1.006]
                   v3     200 ns ± 0.6%   2.00x slower [1.99, 2.01] unpaired
  geometric mean   v2                     1.000x [0.994, 1.006]

warning: unpaired)"));
}

TEST(Table, TellsAllThatIsKnownOfACrash) {
  Results const run{.results = {{.id = "a/b",
                                 .status = Status::crashed,
                                 .message = "SIGSEGV",
                                 .fault = Fault{"set-up", "one\ntwo\n", {"f()", "g()"}},
                                 .repeat = "gdb --args benchdock"}}};
  EXPECT_THAT(table_of(run), HasSubstr(R"(a/b
  crashed: SIGSEGV
  phase: set-up
  the end of its output:
    one
    two
  backtrace:
    f()
    g()
  to repeat it: gdb --args benchdock
)"));
}

TEST(Table, GivesAWarningOnceThoughItsFiguresDiffer) {
  std::string const start = "its time depends on where the linker puts its code, by ";
  Results run{.results = {timed("a/1", 1), timed("a/2", 1)}};
  run.results[0].warnings = {start + "9%"};
  run.results[1].warnings = {start + "12%"};
  EXPECT_THAT(table_of(run), HasSubstr("by 9%\n  in a/1\n  in a/2, with other figures\n"));
}

TEST(Table, GivesASharedWarningOnceAndEachMissedExpectation) {
  Results run;
  for (auto const* id : {"a/1", "a/2", "a/3", "a/4"}) {
    run.results.emplace_back(timed(id, 1)).warnings = {"optimised away"};
  }
  run.results[0].expectations = {{"max_time", false, "too slow"}, {"min_speedup", true, "fine"}};
  EXPECT_THAT(table_of(run), HasSubstr("\nwarning: optimised away\n  in a/1\n  in a/2\n  in a/3\n"
                                       "  and 1 more\nmissed max_time: a/1: too slow\n\n"));
}

TEST(Table, LetsNoControlCodeThroughAndHasColourOnlyIfAsked) {
  std::string const evil = "\x1b]0;title\a\r\xff";
  Results run{.warnings = {evil}, .results = {timed(evil, 1), timed("a/b", 1)}};
  run.results[0].params = {{evil, evil}};
  run.results[0].counters = {{evil, 1}};
  run.results[1] = {
      .id = evil, .status = Status::error, .message = evil, .fault = Fault{evil, evil}};
  EXPECT_EQ(table_of(run).find_first_of("\x1b\a\r\xff"), std::string::npos);
  EXPECT_THAT(table_of(run, true), testing::AllOf(HasSubstr("\x1b[31m"), Not(HasSubstr("\x1b]"))));
}

}  // namespace
}  // namespace benchdock::host
