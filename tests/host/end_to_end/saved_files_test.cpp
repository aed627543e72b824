// Comparisons of saved files, with few repetitions, only aggregates, or different settings.
#include "common.hpp"

namespace {

class SavedSides : public ProductTest {
 protected:
  static Json rows(std::vector<double> const& times, std::string const& name = "x") {
    auto all = Json::array();
    for (auto const time : times)
      all.push_back({{"name", name}, {"real_time", time}, {"time_unit", "ns"}});
    return all;
  }

  static Json aggregates(double mean, double deviation, int repetitions) {
    auto all = Json::array();
    for (auto const& [name, time] : {std::pair{"mean", mean}, {"stddev", deviation}}) {
      all.push_back({{"name", std::string("x_") + name},
                     {"run_name", "x"},
                     {"run_type", "aggregate"},
                     {"aggregate_name", name},
                     {"repetitions", repetitions},
                     {"real_time", time}});
    }
    return all;
  }

  std::string compare(Json const& before, Json const& after, int code) const {
    write("a.json", Json{{"context", Json::object()}, {"benchmarks", before}}.dump());
    write("b.json", Json{{"context", Json::object()}, {"benchmarks", after}}.dump());
    return benchdock({"compare", "a.json", "b.json"}, code).out;
  }
};

TEST_F(SavedSides, AChangeFarPastTheThresholdNeedsNoInterval) {
  compare(rows({100}), rows({1000}), 3);
  compare(rows({100}), rows({190, 200}), 3);
  compare(rows({40, 41, 86}), rows({330, 331, 431}), 3);
  compare(rows({100, 150}), rows({1000, 1500}), 3);
  compare(rows({100, 110, 900}), rows({1000, 1100, 5000}), 3);
  EXPECT_THAT(compare(rows({1000}), rows({100}), 0), HasSubstr("10.0x faster"));
  EXPECT_THAT(compare(rows({100}), rows({130}), 0),
              AllOf(HasSubstr("save both runs with more"), Not(HasSubstr("--processes"))));
}

TEST_F(SavedSides, AggregatesAloneAreJudgedByTheirDeviation) {
  compare(aggregates(100, 1, 10), aggregates(140, 1, 10), 3);
  compare(aggregates(100, 30, 2), aggregates(1000, 300, 2), 3);
  EXPECT_THAT(compare(aggregates(100, 1, 10), aggregates(101, 1, 10), 0), HasSubstr("1 same"));
  EXPECT_THAT(compare(aggregates(100, 90, 3), aggregates(170, 150, 3), 0), HasSubstr("1 unsure"));
}

TEST_F(SavedSides, ABaselineWithNoTimesIsNoPass) {
  compare(Json::array(), rows({1000}), 1);
  compare(Json::array({{{"name", "x"}, {"error_occurred", true}}}), rows({1000}), 1);
}

TEST_F(SavedSides, RealSlowdownsDoNotWidenTheThreshold) {
  auto before = Json::array();
  auto after = Json::array();
  for (double const factor : {1.0, 1.05, 1.11, 1.17, 1.23, 1.3, 1.37, 1.44, 1.51, 1.58}) {
    for (double const time : {99.0, 100.0, 101.0, 100.5, 99.5}) {
      auto const name = "x" + std::to_string(std::lround(100 * factor));
      before.push_back(rows({time}, name)[0]);
      after.push_back(rows({factor * time}, name)[0]);
    }
  }
  EXPECT_THAT(compare(before, after, 3), HasSubstr("5 slower, 5 same"));
}

TEST_F(SavedSides, BenchmarksAreMatchedByTheirOwnNames) {
  Json const before{rows({100}, "a b")[0], rows({900}, "ab")[0]};
  Json const after{rows({5000}, "a  b")[0], before[1], before[0]};
  auto const table = compare(before, after, 0);
  EXPECT_THAT(table,
              AllOf(HasSubstr("1 added"), Not(HasSubstr("slower")), Not(HasSubstr("faster"))));
}

TEST_F(SavedSides, WhatAFileDoesNotTellDoesNotDiffer) {
  auto const own = measure(running("clocked/ranked") + Words{"--out", "own.json"});
  Json other{
      {"context", {{"host_name", own["context"]["host"]}, {"num_cpus", own["context"]["cpus"]}}},
      {"benchmarks", rows({1e9}, own["results"][0]["id"])}};
  write("other.json", other.dump());
  EXPECT_THAT(benchdock({"compare", "other.json", "own.json"}).err,
              Not(HasSubstr("machines differ")));
  other["context"]["num_cpus"] = 9999;
  write("other.json", other.dump());
  EXPECT_THAT(benchdock({"compare", "other.json", "own.json"}).err, HasSubstr("(9999 CPUs), and"));
}

TEST_F(SavedSides, DifferingSettingsAreWarnedOf) {
  measure(running("clocked/ranked") +
          Words{"--threads", "2", "--iterations", "1", "--out", "a.json"});
  measure(running("clocked/ranked") +
          Words{"--threads", "1", "--threshold", "3%", "--out", "b.json"});
  EXPECT_THAT(benchdock({"compare", "a.json", "b.json"}).err,
              AllOf(HasSubstr("threads is 2 in baseline, and 1 in candidate"),
                    HasSubstr("iterations is 1 in baseline, and auto in candidate"),
                    Not(HasSubstr("threshold is 1%"))));
  EXPECT_THAT(benchdock({"compare", "a.json", "a.json"}).err, Not(HasSubstr("settings differ")));
}

}  // namespace
