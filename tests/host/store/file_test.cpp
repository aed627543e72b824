// Tests reading and writing a results file.
#include "store/file.hpp"

#include <gmock/gmock.h>

#include "model/results_json.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace benchdock::host {
namespace {

TEST(ResultsFile, VersionOneOpensWhole) {
  auto const text = read_file(TEST_DATA_DIR "/results_v1.json");
  auto const rewritten = Json::parse(write_results(parse_results(text, "v1"))).flatten();
  auto const original = Json::parse(text).flatten();
  ASSERT_GT(original.size(), 100);
  for (auto const& field : original.items()) {
    if (field.key() != "/version") {
      EXPECT_EQ(rewritten.at(field.key()), field.value()) << field.key();
    }
  }
}

TEST(ResultsFile, AnyBytesAndNumbersGiveStrictJson) {
  Results results;
  results.results.push_back(
      {.id = "a\xFF\"\n", .counters = {{"inf", std::numeric_limits<double>::infinity()}}});
  EXPECT_TRUE(Json::parse(write_results(results))["results"][0]["counters"].at("inf").is_null());
}

TEST(ResultsFile, BracketsInTextAreNoNesting) {
  Results const results{.warnings = {"\"" + std::string(100, '[')}};
  EXPECT_EQ(parse_results(write_results(results), "r.json").warnings, results.warnings);
}

TEST(ResultsFile, DamageAndNewerVersionsAreNamed) {
  std::string const head = R"({"format": "benchdock-results", "version": )";
  std::vector<std::pair<std::string, std::string>> const files{
      {head + "2.0}", "from a newer benchdock"},
      {head + "2}", "from a newer benchdock"},
      {head + R"(1, "results": [{"id": "a", "case": "a", "status": 3}]})",
       "results[0].status: expected text"},
      {head +
           R"(1, "results": [{"id": "a", "case": "a", "status": "ok", "time_ns": {"estimate": -1}}]})",
       "is no time"},
      {head, "damaged"},
      {head + std::string(200'000, '[') + std::string(200'000, ']') + R"(, "a": 1})", "64 levels"},
      {"[1]", "r.json is not a"}};
  for (auto const& file : files) {
    EXPECT_THAT([&] { parse_results(file.first, "r.json"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(file.second)));
  }
}

}  // namespace
}  // namespace benchdock::host
