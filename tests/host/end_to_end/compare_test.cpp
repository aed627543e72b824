// Tests `compare`, on builds and on saved results.
#include "common.hpp"

namespace {

class Compare : public ProductTest {
 protected:
  static std::string build(std::string const& name) {
    return Path(test_plugin(name)).replace_extension();
  }

  static std::map<std::string, std::string> verdicts_of(Json const& results) {
    std::map<std::string, std::string> verdicts;
    for (auto const& comparison : results["comparisons"])
      verdicts[comparison["candidate"]] = comparison["verdict"];
    return verdicts;
  }

  Json compare(std::string const& filter, int code, Words const& more = {}) const {
    return measure(
        Words{"compare", build("old"), build("new"), "--filter", "builds/" + filter} + more, code);
  }

  void save(std::string const& name) const {
    measure({"run", "--plugin", build(name) + "/builds.so", "--fail-on", "none", "--out",
             name + ".json"},
            0, {"LD_LIBRARY_PATH=" + build(name)});
  }
};

TEST_F(Compare, EachInstanceOfEitherBuildGetsItsVerdict) {
  auto const results =
      measure({"compare", build("old") + "/builds.so", build("new") + "/builds.so"}, 1);
  std::map<std::string, std::string> const expected{{"builds/same", "same"},
                                                    {"builds/slower", "slower"},
                                                    {"builds/faster", "faster"},
                                                    {"builds/library", "slower"},
                                                    {"builds/added", "added"},
                                                    {"builds/removed", "removed"},
                                                    {"builds/newly_skipped", "removed"},
                                                    {"builds/breaks", "failed"},
                                                    {"builds/mended", "failed"},
                                                    {"builds/grown/size:1/mode:usual", "same"},
                                                    {"builds/grown/size:1/mode:other", "added"}};
  EXPECT_EQ(verdicts_of(results), expected);
  EXPECT_EQ(results["comparisons"][0]["baseline_side"], "baseline");
  EXPECT_EQ(results["comparisons"][0]["paired"], true);
}

TEST_F(Compare, EachSideUsesAndRecordsItsOwnLibraries) {
  auto const results = compare("library", 3);
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 1.5, 1e-6);
  auto const& plugins = results["context"]["plugins"];
  EXPECT_EQ(plugins[1]["libraries"][0]["path"], build("new") + "/libcost.so");
  EXPECT_NE(plugins[0]["libraries"][0]["build_id"], plugins[1]["libraries"][0]["build_id"]);
}

TEST_F(Compare, TheExitCodeFollowsFailOn) {
  for (auto const* const passing : {"same", "faster"}) compare(passing, 0);
  for (auto const* const without_ratio : {"added", "mended"}) {
    compare(without_ratio, 1);
    compare(without_ratio, 0, {"--filter", "builds/same"});
  }
  for (auto const* const regressed : {"slower", "removed", "newly_skipped"}) compare(regressed, 3);
  compare("breaks", 1);
  compare("breaks", 0, {"--fail-on", "slower", "--filter", "builds/same"});
  compare("added", 3, {"--fail-on", "added"});
  compare("slower", 0, {"--threshold", "25%"});
  benchdock({"compare", build("old"), build("new"), "--filter", "builds/neither"}, 2);
}

TEST_F(Compare, ManyBuildsShareOneTableAndTwinsAreWarnedOf) {
  auto const run =
      benchdock({"compare", "v1=" + build("old"), "v2=" + build("old"), "v3=" + build("new"),
                 "--filter", "*/faster", "--time", "10ms", "--measure=all"});
  EXPECT_THAT(run.out, AllOf(HasSubstr("v2"), HasSubstr("v3"), HasSubstr("0.50x [0.50, 0.50]"),
                             HasSubstr("1 faster, 1 same")));
  EXPECT_THAT(run.err, HasSubstr("v1 and v2 are the same build"));
}

TEST_F(Compare, ASavedDifferenceThatDriftCouldExplainIsUnsure) {
  for (double const time : {100, 127}) {
    Json result{{"id", "a/b"}, {"case", "a/b"}, {"status", "ok"}};
    result["time_ns"] = {{"estimate", time}, {"low", 0.97 * time}, {"high", 1.03 * time}};
    Json const file{
        {"format", "benchdock-results"}, {"version", 1}, {"results", Json::array({result})}};
    write(time == 100 ? "old.json" : "new.json", file.dump());
  }
  EXPECT_EQ(verdicts_of(measure({"compare", "old.json", "new.json"}))["a/b"], "unsure");
}

TEST_F(Compare, SavedResultsAreUnpairedAndHaveAWideThreshold) {
  save("old");
  save("new");
  auto const results = measure({"compare", "old.json", "new.json", "--exclude", "*/breaks"}, 3);
  EXPECT_EQ(results["comparisons"][0]["paired"], false);
  EXPECT_EQ(verdicts_of(results)["builds/slower"], "same");
  EXPECT_EQ(verdicts_of(results)["builds/library"], "slower");
  measure({"compare", "old.json", "new.json", "--filter", "*/slower", "--threshold", "5%"}, 3);

  auto elsewhere = Json::parse(read("old.json"));
  elsewhere["context"]["cpu"] = "another";
  write("elsewhere.json", elsewhere.dump());
  EXPECT_THAT(benchdock({"compare", "old.json", "elsewhere.json", "--filter", "*/same"}).err,
              HasSubstr("the machines differ"));
  EXPECT_THAT(benchdock({"compare", "old.json", build("new")}, 2).err,
              HasSubstr("not some of each"));
}

}  // namespace
