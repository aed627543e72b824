// The inputs that the judge makes up find rare bugs, and spare code that relies on an op's rules.
#include "common.hpp"

namespace {

class Guesses : public ProductTest {
 protected:
  Json checked(std::string const& op, int code, Words const& more = {},
               Words const& variables = {}) const {
    return measure(Words{"check", "--check-seed=1"} + selecting("guesses/" + op) + more, code,
                   variables)["results"];
  }

  /// Each implementation's name says what its status must be.
  void expect_statuses(std::string const& op, std::size_t count, int code) const {
    auto const results = checked(op, code);
    ASSERT_EQ(results.size(), count);
    for (auto const& result : results) {
      std::string const impl = result["params"]["impl"];
      auto const* const status = impl.starts_with("crashes") ? "crashed"
                                 : impl.starts_with("fails") ? "error"
                                                             : "ok";
      EXPECT_EQ(result["status"], impl.starts_with("wrong") ? "wrong" : status) << result;
    }
  }
};

TEST_F(Guesses, AnOpsUnstatedRulesAreKept) {
  expect_statuses("majority", 2, 0);
  expect_statuses("modulus", 2, 0);
}

#ifndef BENCHDOCK_SANITIZED  // The judge would try too few inputs in its time.
TEST_F(Guesses, TheTrialsAndTheCaseDrawTiesThatKeepTheirStructure) {
  expect_statuses("intervals", 6, 1);
}

TEST_F(Guesses, ACrashOrAHangOnAGuessCostsOnlyItsStep) { expect_statuses("distinct", 4, 1); }

TEST_F(Guesses, AnotherGeneratorStillGetsPlantedTies) { expect_statuses("twister", 2, 1); }

TEST_F(Guesses, APermutationIsCutToAPermutation) { expect_statuses("permutation", 3, 1); }

TEST_F(Guesses, AnIntegerTakesTheValuesThatTheOpAccepts) { expect_statuses("prefix", 4, 1); }

TEST_F(Guesses, BeyondTheTrialsThereIsOnlyAWarning) {
  for (auto const& result : checked("far", 0)) {
    auto const warnings = result.value("warnings", Json::array()).dump();
    EXPECT_EQ(warnings.find("no trial is like") != std::string::npos,
              result["params"]["impl"] == "honest_in_range")
        << result;
  }
}

TEST_F(Guesses, TheTrialsAreExaminedOnceForAllShapes) {
  auto const flat_inputs_for = [&](std::string const& shapes) {
    write("log", "");
    checked("far", 0, {"--set=impl=honest", "--set=n=" + shapes},
            {"TRIAL_LOG=" + (folder() / "log").string()});
    return lines_of(read("log")).size();
  };
  EXPECT_GT(flat_inputs_for("40"), 0);
  EXPECT_LT(flat_inputs_for("40,41,42,43,44,45,46,47"), 4 * flat_inputs_for("40"));
}
#endif

}  // namespace
