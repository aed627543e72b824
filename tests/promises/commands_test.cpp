// A plugin, manifest or script that was written for a release works as it did then.
#include "promises/release.hpp"

namespace product {
namespace {

void expect_same_in(Words const& keys, Json const& kept, Json const& current,
                    std::string const& place) {
  for (auto const& key : keys) {
    if (kept.contains(key))
      expect_same_values(kept[key], current.value(key, Json()), place + "/" + key);
  }
}

void expect_same_result(Json const& kept, Json const& current) {
  std::string const id = kept.at("id");
  expect_same_in({"id", "case", "params", "side", "status", "counters", "items", "bytes",
                  "concurrency", "group", "variants", "settings", "position", "layouts"},
                 kept, current, id);
  if (kept.value("clock", "") == "manual") {
    expect_same_in({"clock", "ns_per_item", "items_per_second", "bytes_per_second", "rank"}, kept,
                   current, id);
    expect_same_in({"estimate"}, kept.at("time_ns"), current.at("time_ns"), id);
  }
  if (!HAS_SANITIZER) expect_same_in({"allocations", "allocated_bytes"}, kept, current, id);
  for (std::size_t i = 0; kept.contains("expectations") && i < kept["expectations"].size(); ++i)
    expect_same_in({"name", "met"}, kept["expectations"][i], current.at("expectations").at(i), id);

  // The program's own messages may be reworded, but the plugin's must get through.
  if (std::string const message = kept.at("message"); message.starts_with("the plugin says")) {
    EXPECT_THAT(current.value("message", ""), testing::HasSubstr(message)) << id;
  }
}

/// Compares the fields of two results files, and those values that depend neither on the machine
/// nor on the details of the statistics.
void expect_same_outcome(Json const& kept, Json const& current) {
  expect_same_fields(kept, current, "");
  expect_same_in({"format", "complete", "mode", "sides", "plan", "groups", "shard"}, kept, current,
                 "");

  for (std::size_t i = 0; kept.contains("steps") && i < kept["steps"].size(); ++i)
    expect_same_in({"id", "commit", "verdict"}, kept["steps"][i], current.at("steps").at(i),
                   "step");

  ASSERT_EQ(current.at("results").size(), kept.at("results").size());
  for (std::size_t i = 0; i < kept["results"].size(); ++i)
    expect_same_result(kept["results"][i], current["results"][i]);

  ASSERT_EQ(current.at("comparisons").size(), kept.at("comparisons").size());
  for (std::size_t i = 0; i < kept["comparisons"].size(); ++i) {
    auto const& before = kept["comparisons"][i];
    auto const& now = current["comparisons"][i];
    expect_same_in(
        {"baseline", "candidate", "baseline_side", "candidate_side", "paired", "verdict"}, before,
        now, before.at("candidate"));
    if (before.contains("ratio"))
      expect_same_in({"estimate"}, before["ratio"], now.at("ratio"), before["candidate"]);
  }
}

TEST_P(Release, ACompiledPluginAndItsManifestGiveTheSameResults) {
  for (auto const& line : command_lines("results")) {
    SCOPED_TRACE(line.kept_output);
    auto const finished = replay(line);
    if (!line.kept_output.empty())
      expect_same_outcome(read_json(line.kept_output), finished.json());
  }
}

TEST_P(Release, ARecompiledPluginGivesTheSameResults) {
  place_plugin("recompiled", "baseline");
  for (auto const& line : command_lines("results")) {
    if (line.arguments[0] != "run" && line.arguments[0] != "check") continue;
    SCOPED_TRACE(line.kept_output);
    expect_same_outcome(read_json(line.kept_output), replay(line).json());
  }
}

TEST_P(Release, IdsAndTheOutputsOfOpsAreTheSame) {
  for (auto const* const build : {"frozen", "recompiled"}) {
    place_plugin(build, "baseline");
    for (auto const& line : command_lines("exact"))
      EXPECT_EQ(replay(line).out, read(line.kept_output)) << line.kept_output << ", " << build;
  }
}

TEST_P(Release, EveryFlagIsStillAccepted) {
  for (auto const& line : command_lines("flags")) replay(line);
}

TEST_P(Release, ExitCodesKeepTheirMeaning) {
  for (auto const& line : command_lines("exit_codes")) replay(line);
}

TEST_P(Release, ACMakeProjectStillConfiguresAndItsCheckGetsItsArguments) {
  if (!HAS_INSTALL_RULES) GTEST_SKIP() << "needs BENCHDOCK_INSTALL";
  execute({"cmake", "--install", build_folder(), "--prefix", folder() / "installed"});
  execute({"cmake", "-S", "cmake_project", "-B", "build",
           "-DCMAKE_PREFIX_PATH=" + (folder() / "installed").string()});

  auto const tests = execute({"ctest", "--test-dir", "build", "--show-only=json-v1"}).json();
  auto const& check = tests.at("tests").at(0);
  EXPECT_EQ(check.at("name"), "released.check");
  EXPECT_THAT(check.at("command").get<Words>(),
              testing::IsSupersetOf(Words{"check", "../included.yaml", "--seed", "7",
                                          folder() / "build/released.so"}));
}

}  // namespace
}  // namespace product
