// The results files and the journal that a release wrote open whole, and can be used further.
#include "promises/release.hpp"

namespace product {
namespace {

Words results_files(Path const& folder) {
  Words names;
  for (auto const& entry : std::filesystem::directory_iterator(folder / "results"))
    names.push_back("results" / entry.path().filename());
  EXPECT_FALSE(names.empty());
  return names;
}

/// Each line of a journal is a results file that holds what was new.
std::vector<Json> parse_journal(std::string const& text) {
  std::vector<Json> lines;
  for (auto const& line : split(text, '\n')) lines.push_back(Json::parse(line));
  return lines;
}

TEST_P(Release, EveryResultsFileOpensWhole) {
  for (auto const& name : results_files(folder())) {
    auto kept = read_json(name);
    kept.erase("version");  // A later release writes its own version of the format.
    expect_same_values(kept, benchdock({"report", name, "--format=json"}).json(), name);
  }
}

TEST_P(Release, EveryResultsFileRendersInEveryFormat) {
  for (auto const& name : results_files(folder())) {
    auto const kept = read_json(name);
    std::string const first_case = kept.at("results").at(0).at("case");
    auto const short_name = first_case.substr(first_case.find('/') + 1);
    for (std::string const format :
         {"table", "markdown", "html", "csv", "junit", "gbench", "gbench-repetitions"}) {
      auto const report = benchdock({"report", name, "--format", format}).out;
      // Google Benchmark's formats leave out results that have no time.
      if (kept.at("mode") == "check" && format.starts_with("gbench")) continue;
      EXPECT_NE(report.find(short_name), std::string::npos) << name << " as " << format;
    }
  }
}

TEST_P(Release, ASavedRunCanBeComparedWithANewOne) {
  benchdock({"run", "included.yaml", "--plugin-path=candidate", "--out=new.json"});
  auto const compared = benchdock({"compare", "results/run.json", "new.json",
                                   "--filter=released/types", "--format=json"})
                            .json();
  ASSERT_EQ(compared.at("comparisons").size(), 2);
  for (auto const& comparison : compared["comparisons"]) {
    EXPECT_EQ(comparison.at("verdict"), "same");
    EXPECT_NEAR(comparison.at("ratio").at("estimate").get<double>(), 1, 1e-9);
  }
}

TEST_P(Release, MergingASavedRunLosesNothing) {
  benchdock({"merge", "results/run.json", "--out=merged.json"});
  auto const kept = read_json("results/run.json");
  auto const merged = read_json("merged.json");
  EXPECT_EQ(merged.at("complete"), true);
  for (auto const* const key : {"results", "comparisons"})
    expect_same_values(kept.at(key), merged.at(key), key);
}

TEST_P(Release, TheJournalOfAKilledRunOpens) {
  auto const finished = parse_journal(read("killed.json.journal")).back().at("results");
  auto const opened = benchdock({"report", "killed.json", "--format=json"}).json();
  EXPECT_EQ(opened.at("complete"), false);
  expect_same_values(finished, opened.at("results"), "results");
}

TEST_P(Release, AKilledRunCanBeResumed) {
  // --resume refuses a plugin that has changed. The release's own binary is not kept, so the
  // journal is given the build ids of the one that stands for it.
  auto journal = parse_journal(read("killed.json.journal"));
  journal.front()["context"]["plugins"] =
      measure({"check", "steps.yaml", "--plugin-path=baseline"}).at("context").at("plugins");
  std::string text;
  for (auto const& line : journal) text += line.dump() + "\n";
  write("killed.json.journal", text);

  benchdock({"run", "steps.yaml", "--plugin-path=baseline", "--out=killed.json", "--resume"});
  auto const resumed = read_json("killed.json");
  EXPECT_EQ(resumed.at("complete"), true);
  ASSERT_EQ(resumed.at("results").size(), 3);
  // Had the first step been measured again, its wall time would differ.
  expect_same_values(journal.back().at("results").at(0), resumed["results"][0], "the first step");
  EXPECT_NEAR(resumed["results"][2].at("time_ns").at("estimate").get<double>(), 300, 1e-6);
}

}  // namespace
}  // namespace product
