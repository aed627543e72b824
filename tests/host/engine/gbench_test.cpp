// Tests reading and writing Google Benchmark's JSON.
#include <gmock/gmock.h>

#include "analysis/saved_ratio.hpp"
#include "analysis/unpaired.hpp"
#include "report/report.hpp"
#include "store/file.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Results read_rows(std::string const& rows, std::string const& context = {}) {
  auto results = parse_results(R"({"context": {"executable": "./bin/suite")" + context +
                                   R"(}, "benchmarks": [)" + rows + "]}",
                               "old.json");
  estimate_missing_intervals(results);
  return results;
}

std::string id_of(std::string const& name) {
  return read_rows(R"({"real_time": 1, "name": ")" + name + "\"}").results.at(0).id;
}

TEST(GbenchFile, NamesBecomeCasesAndParameters) {
  EXPECT_EQ(id_of("BM_x/1024/threads:8"), "suite/BM_x/arg0:1024/threads:8");
  EXPECT_EQ(id_of("BM_x/rows:-3/7/min_time:2.000/repeats:3/process_time/real_time"),
            "suite/BM_x/rows:-3/arg1:7");
  EXPECT_EQ(id_of("BM_x/n:1/n:2/a b:3/iterations:9"), "suite/BM_x/n:1/arg1:2/a_b:3");
  EXPECT_EQ(id_of("12"), "suite/12");
}

TEST(GbenchFile, RepetitionsAreTheSamplesAndAggregatesAreNot) {
  auto const results = read_rows(R"(
      {"name": "BM_x", "real_time": 1, "time_unit": "us", "items_per_second": 2e6, "hits": 1},
      {"name": "BM_x", "real_time": 3, "time_unit": "us", "hits": 2},
      {"name": "BM_x_mean", "run_name": "BM_x", "run_type": "aggregate", "aggregate_name": "mean",
       "real_time": 2, "time_unit": "us"},
      {"name": "BM_x_BigO", "run_type": "aggregate", "aggregate_name": "BigO"})");
  ASSERT_EQ(results.results.size(), 1);
  auto const& result = results.results[0];
  EXPECT_THAT(result.samples_ns, ElementsAre(1000, 3000));
  EXPECT_DOUBLE_EQ(result.time_ns->estimate, 2000);
  EXPECT_GT(result.time_ns->high, 3000);
  EXPECT_DOUBLE_EQ(*result.items, 2);
  EXPECT_THAT(result.counters, ElementsAre(std::pair("hits", 1.5)));
}

TEST(GbenchFile, TheMeanServesWhereThereAreOnlyAggregates) {
  auto const results = read_rows(R"({"name": "BM_x_mean", "run_name": "BM_x", "real_time": 2,
                                     "run_type": "aggregate", "aggregate_name": "mean"})");
  EXPECT_EQ(results.results.at(0).time_ns->estimate, 2);
}

TEST(GbenchFile, BareWordsAreReadButNotInsideText) {
  auto const result =
      read_rows(R"({"name": "\"NaN\\", "real_time": 1, "a": NaN, "b": -Infinity})").results.at(0);
  EXPECT_EQ(result.original_name, "\"NaN\\");
  EXPECT_EQ(result.counters.size(), 2);
}

TEST(GbenchFile, ErrorsAndSkipsHaveNoTime) {
  auto const results = read_rows(R"(
      {"name": "a", "real_time": 5}, {"name": "a", "real_time": 0, "error_occurred": true},
      {"name": "b", "real_time": 0, "skipped": true, "skip_message": "no GPU"})");
  EXPECT_EQ(results.results.at(0).status, Status::error);
  EXPECT_EQ(results.results.at(1).message, "no GPU");
  for (auto const& result : results.results) EXPECT_FALSE(result.time_ns);
}

TEST(GbenchFile, RepeatedNamesStayApart) {
  auto const results = read_rows(R"({"name": "a/1", "family_index": 0, "real_time": 1},
                                    {"name": "a/1", "family_index": 1, "real_time": 9})");
  EXPECT_EQ(results.results.at(1).id, "suite/a_2/arg0:1");
}

TEST(GbenchFile, AThreadedTimeIsALatencyWhateverTheRelease) {
  std::string const row = R"({"name": "a/threads:4", "threads": 4, "real_time": 10})";
  EXPECT_EQ(read_rows(row).results.at(0).time_ns->estimate, 40);
  EXPECT_EQ(read_rows(row, R"(, "library_version": "v1.9.0")").results.at(0).time_ns->estimate, 10);
}

TEST(GbenchFile, AnExportReadsBackAsItWas) {
  auto const first = read_rows(R"({"name": "a/2/threads:4", "threads": 4, "real_time": 10},
                                  {"name": "a/2/threads:4", "threads": 4, "real_time": 20})");
  auto const again = parse_results(render({&first, 1}, Format::gbench_repetitions), "");
  EXPECT_EQ(again.results.at(0).original_name, "a/2/threads:4");
  EXPECT_THAT(again.results.at(0).samples_ns, ElementsAre(40, 80));
}

TEST(GbenchFile, ABadRowIsNamed) {
  for (auto const* row :
       {R"({"name": "a"})", R"({"name": 1})", "7", R"({"name": "a", "real_time": NaN})",
        R"({"name": "a", "real_time": 1, "time_unit": "days"})"}) {
    EXPECT_THAT([&] { read_rows(row); }, testing::ThrowsMessage<InputError>(
                                             HasSubstr("old.json is damaged: benchmarks[0]")));
  }
}

}  // namespace
}  // namespace benchdock::host
