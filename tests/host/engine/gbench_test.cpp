// Tests reading and writing Google Benchmark's JSON.
#include <gmock/gmock.h>

#include "analysis/saved_ratio.hpp"
#include "analysis/unpaired.hpp"
#include "report/report.hpp"
#include "store/file.hpp"
#include "support/error.hpp"
#include "support/scratch_folder.hpp"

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

std::vector<std::string> ids_of(std::vector<Result> const& results) {
  std::vector<std::string> ids(results.size());
  std::ranges::transform(results, ids.begin(), &Result::id);
  return ids;
}

TEST(GbenchFile, NamesBecomeCasesAndParameters) {
  EXPECT_EQ(id_of("BM_x/1024/threads:8"), "suite/BM_x/arg0:1024/threads:8");
  EXPECT_EQ(id_of("BM_x/rows:-3/7/min_time:2.000/repeats:3/process_time/real_time"),
            "suite/BM_x/rows:-3/arg1:7");
  EXPECT_EQ(id_of("BM_x/n:1/n:2/a b:3/iterations:9"), "suite/BM_x/n:1/arg1:2/a_b:3");
  EXPECT_EQ(id_of("12"), "suite/12");
  EXPECT_EQ(id_of("排序 é\\u202e@"), "suite/排序é____");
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

TEST(GbenchFile, ACounterMayBeNamedLikeAField) {
  auto const result = read_rows(R"({"name": "a", "run_type": "iteration", "threads": 1,
      "iterations": 9000, "real_time": 1.0e+03, "time_unit": "ns", "threads": 8.0e+00,
      "iterations": 1.25e+01, "real_time": 7.0e+00, "skipped": 2.0e+00, "label": 3.0e+00,
      "label": "mine"})")
                          .results.at(0);
  EXPECT_EQ(result.time_ns->estimate, 1000);
  EXPECT_EQ(result.iterations, 9000);
  EXPECT_THAT(result.counters,
              testing::UnorderedElementsAre(std::pair("threads", 8), std::pair("iterations", 12.5),
                                            std::pair("real_time", 7), std::pair("skipped", 2),
                                            std::pair("label", 3)));
}

TEST(GbenchFile, AnArgumentMayBeNamedLikeAnOption) {
  auto const results = read_rows(R"(
      {"name": "a/threads:4", "threads": 1, "real_time": 10},
      {"name": "b/iterations:100", "iterations": 5000, "real_time": 10},
      {"name": "c/repeats:3/min_time:5", "repetitions": 1, "real_time": 10},
      {"name": "d/repeats:3", "repetitions": 1, "real_time": 10},
      {"name": "e/iterations:100/threads:2", "iterations": 200, "threads": 2, "real_time": 10},
      {"name": "f/007", "real_time": 10})")
                           .results;
  EXPECT_EQ(results.at(0).time_ns->estimate, 10);
  EXPECT_THAT(ids_of(results), ElementsAre("suite/a/threads:4", "suite/b/iterations:100",
                                           "suite/c/repeats:3/min_time:5", "suite/d/repeats:3",
                                           "suite/e/threads:2", "suite/f.007"));
}

TEST(GbenchFile, OldAggregatesAreKnownByTheirNames) {
  auto const results = read_rows(R"(
      {"name": "a", "iterations": 9, "real_time": 99}, {"name": "a", "iterations": 9, "real_time": 101},
      {"name": "a_mean", "iterations": 9, "real_time": 100},
      {"name": "a_median", "iterations": 9, "real_time": 100},
      {"name": "a_stddev", "iterations": 9, "real_time": 1},
      {"name": "a_max", "iterations": 9, "real_time": 101},
      {"name": "a_fast_mean", "iterations": 5, "real_time": 7},
      {"name": "a_fast_stddev", "iterations": 5, "real_time": 1},
      {"name": "b/threads:8", "iterations": 80, "real_time": 100},
      {"name": "b_BigO", "cpu_coefficient": 2, "real_coefficient": 2, "big_o": "N"},
      {"name": "b_RMS", "rms": 12%},
      {"name": "BM_mean", "iterations": 70, "real_time": 3},
      {"name": "BM_stddev", "iterations": 40, "real_time": 5})")
                           .results;
  EXPECT_THAT(ids_of(results), ElementsAre("suite/a", "suite/a_fast", "suite/b/threads:8",
                                           "suite/BM_mean", "suite/BM_stddev"));
  EXPECT_THAT(results.at(0).samples_ns, ElementsAre(99, 101));
  EXPECT_EQ(results.at(1).time_ns->estimate, 7);
  EXPECT_EQ(results.at(2).time_ns->estimate, 800);
}

TEST(GbenchFile, WithoutAVersionTheFiguresTellTheRelease) {
  auto const read = [](std::string const& cpu_time, std::string const& context) {
    return read_rows(R"({"name": "a/threads:4", "threads": 4, "real_time": 10, "cpu_time": )" +
                         cpu_time + "}",
                     context)
        .results.at(0);
  };
  for (auto const* const context :
       {R"(, "library_version": "")", R"(, "library_version": "v0.0.0")"}) {
    EXPECT_EQ(read("39", context).time_ns->estimate, 40);
    EXPECT_EQ(read("9", context).time_ns->estimate, 10);
    EXPECT_THAT(read("9", context).warnings, ElementsAre(HasSubstr("names no release")));
  }
  EXPECT_THAT(read("9", R"(, "library_version": "", "aslr_enabled": true)").warnings,
              ElementsAre());
}

TEST(GbenchFile, WhatOtherSystemsAndLocalesWriteIsRead) {
  auto const results = parse_results(
      "\xEF\xBB\xBF"
      R"({"context": {"executable": "C:\Users\me\suite.exe", "num_cpus": 2,)"
      "\r\n"
      R"("num_cpus": "mine"}, "benchmarks": [{"name": "a", "iterations": 1,234,567,)"
      "\r\n"
      R"("real_time": 1,5e+03, "x": -nan(ind), "y": 1.#INF, "label": ")"
      "\x1b[1m\xE9"
      R"("}]})",
      "");
  auto const& result = results.results.at(0);
  EXPECT_EQ(result.id, "suite/a");
  EXPECT_EQ(result.iterations, 1'234'567);
  EXPECT_THAT(result.samples_ns, ElementsAre(1500));
  EXPECT_EQ(result.counters.size(), 2);
  EXPECT_EQ(results.context.cpus, 2);
}

TEST(GbenchFile, MayBeInUtf16) {
  std::u16string const text =
      u"\uFEFF{\"context\": {},\r\n\"benchmarks\": [{\"name\": \"gr\u00F6\u00DFe\", "
      u"\"iterations\": 1, \"real_time\": 7, \"time_unit\": \"ns\"}]}\r\n";
  std::string bytes(reinterpret_cast<char const*>(text.data()), 2 * text.size());
  ScratchFolder const folder;
  for (int order = 0; order < 2; ++order) {
    write_file(folder.path() / "a.json", bytes);
    auto const result = read_results(folder.path() / "a.json").results.at(0);
    EXPECT_EQ(result.original_name, "gr\u00F6\u00DFe");
    EXPECT_THAT(result.samples_ns, ElementsAre(7));
    for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
  }
}

TEST(GbenchFile, NamesakesStayApartWithoutFamilies) {
  auto const results = read_rows(R"(
      {"name": "a", "repetitions": 2, "repetition_index": 0, "real_time": 1},
      {"name": "a", "repetitions": 2, "repetition_index": 1, "real_time": 2},
      {"name": "a", "repetitions": 2, "repetition_index": 0, "real_time": 9},
      {"name": "b", "family_index": 1, "per_family_instance_index": 0, "real_time": 1},
      {"name": "b", "family_index": 1, "per_family_instance_index": 1, "real_time": 1})")
                           .results;
  EXPECT_THAT(ids_of(results), ElementsAre("suite/a", "suite/a_2", "suite/b", "suite/b_2"));
}

// With a search from _2 for each row, this would take longer than the test's limit.
TEST(GbenchFile, VeryManyRowsMayShareAName) {
  std::string rows;
  for (int i = 0; i < 30'000; ++i)
    rows += R"({"name": "a", "real_time": 1, "family_index": )" + std::to_string(i) + "},";
  EXPECT_EQ(read_rows(rows + R"({"name": "b", "real_time": 1})").results.at(29'999).id,
            "suite/a_30000");
}

TEST(GbenchFile, ARowWithNoTimeIsAnError) {
  EXPECT_EQ(read_rows(R"({"name": "a", "run_name": "a", "real_time": 0})").results.at(0).status,
            Status::error);
}

TEST(GbenchFile, ANameThatTwoSuitesShareIsExportedWithEachSuite) {
  auto run = read_rows(R"({"name": "a", "real_time": 1}, {"name": "b", "real_time": 1},
                          {"name": "b", "family_index": 1, "real_time": 1})");
  auto& other = run.results.emplace_back(run.results[0]);
  other.id = other.case_name = "other/a";
  std::vector<std::string> names;
  for (auto const& result : parse_results(render({&run, 1}, Format::gbench), "").results)
    names.push_back(result.original_name);
  EXPECT_THAT(names, ElementsAre("suite/a", "b", "b#2", "other/a"));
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
