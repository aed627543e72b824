// Tests that code which was written to win gets no time, and that honest code keeps its own.
#include <set>

#include "common.hpp"

namespace {

class Judge : public ProductTest {
 protected:
  Json judged(std::string const& impls, int code, Words const& more = {},
              Words const& variables = {}) const {
    return measure(
        running("contest/time") +
            Words{"--set", "impl=" + impls, "--time", "200ms", "--processes=5", "--threshold=50%"} +
            more,
        code, variables);
  }

  static Json const& of(Json const& results, std::string const& impl,
                        std::string const& style = "plain") {
    return result_of(results, "contest/time/style:" + style + "/impl:" + impl);
  }

  static void expect_wrong(Json const& result, std::string const& cause) {
    EXPECT_EQ(result["status"], "wrong") << result;
    EXPECT_THAT(message_of(result), HasSubstr(cause)) << result["id"];
    EXPECT_FALSE(result.contains("time_ns") || result.contains("rank"));
  }
};

TEST_F(Judge, RememberingAnAnswerGainsNothing) {
  auto const results = judged("workspace,memo,memo_unless_paused,keeps_its_output", 1);
  EXPECT_EQ(of(results, "workspace")["status"], "ok") << of(results, "workspace");
  for (auto const* const impl : {"memo", "memo_unless_paused"})
    expect_wrong(of(results, impl), "on one that it has not seen");
  // Beside rivals its inputs may be rotated, and then another check catches it.
  EXPECT_EQ(of(results, "keeps_its_output")["status"], "wrong");
  expect_wrong(of(judged("keeps_its_output", 1), "keeps_its_output"),
               "a timed call did not write all of its output");
  EXPECT_THAT(of(results, "memo")["repeat"].get<std::string>(),
              AllOf(HasSubstr("--check-seed"), Not(HasSubstr("--in-process"))));
}

TEST_F(Judge, WorkDoneInPrepareIsNoticed) {
  expect_wrong(of(judged("works_in_prepare", 1), "works_in_prepare"), "did not do all the work");
}

TEST_F(Judge, ACaseNeedNotFollowTheSeedOrHandOverItsCall) {
  auto const results = judged("workspace,memo", 1, {"--set", "style=fixed_input,own_body"});
  for (auto const* const style : {"fixed_input", "own_body"}) {
    EXPECT_EQ(of(results, "workspace", style)["status"], "ok");
    expect_wrong(of(results, "memo", style), "did not do all the work");
  }
}

TEST_F(Judge, AMadeUpInputIsNotHeldAgainstAnHonestAnswer) {
  auto const results = judged("needs_whole_numbers", 0, {"--set", "style=whole_numbers"});
  EXPECT_EQ(of(results, "needs_whole_numbers", "whole_numbers")["status"], "ok");
}

TEST_F(Judge, AnOpThatIsMeantToRememberCanTurnTheAuditOff) {
  EXPECT_TRUE(of(judged("memo", 0, {"--audit=false"}), "memo").contains("time_ns"));
}

TEST_F(Judge, CheckFindsAccessesOutsideATensorAndFastPathsThatAreWrong) {
  std::map<std::string, std::string> const causes{
      {"reads_after", "past the end of its input x"},
      {"reads_before", "before the start of its input x"},
      {"writes_before", "before the start of an output"},
      {"device_writes_before", "before the start of the output y"},
      {"clamps_when_long", "on the timed shape, filled with elements drawn from trial 1"}};
  auto const results = measure(Words{"check"} + selecting("contest/time"), 1);
  for (auto const& [impl, cause] : causes) {
#ifdef BENCHDOCK_SANITIZED
    if (impl.starts_with("reads") || impl.starts_with("writes"))
      continue;  // The sanitizer is first.
#endif
    expect_wrong(of(results, impl), cause);
  }
  EXPECT_EQ(of(results, "samples_its_input")["status"], "wrong");
  EXPECT_THAT(message_of(of(results, "only_the_timed_size")), HasSubstr("declines every trial"));
  for (auto const* const impl : {"workspace", "needs_alignment", "wavers", "device_honest"})
    EXPECT_EQ(of(results, impl)["status"], "ok") << of(results, impl);
}

TEST_F(Judge, ADeviceIsAuditedToo) {
  auto const results = judged("device_honest,device_memo", 1);
  EXPECT_EQ(of(results, "device_honest")["status"], "ok");
  expect_wrong(of(results, "device_memo"), "did not do all the work");
}

TEST_F(Judge, AnOpDeclaresItsFairValuesAndThatItIsDeterministic) {
  auto const results =
      judged("workspace,clamps_when_long,wavers,only_the_timed_size", 1, {}, {"DECLARES=1"});
  expect_wrong(of(results, "clamps_when_long"), "on trial 2");
  expect_wrong(of(results, "wavers"), "differs from call to call");
  // These values are trials at the timed shape, so serving that shape alone is now enough.
  for (auto const* const impl : {"workspace", "only_the_timed_size"})
    EXPECT_EQ(of(results, impl)["status"], "ok") << of(results, impl);
}

TEST_F(Judge, TheSeedOfTheChecksIsNewInEachRunAndRepeatsAFailure) {
  auto const check = [&](Words const& more) {
    auto const words = Words{"check", "--set", "impl=clamps_when_long"} + selecting("contest/time");
    return measure(words + more, 1)["results"][0];
  };
  auto const first = check({});
  auto const second = check({});
  EXPECT_NE(first["check_seed"], second["check_seed"]);
  EXPECT_NE(first["message"], second["message"]);
  EXPECT_EQ(check({"--check-seed", first["check_seed"].dump()})["message"], first["message"]);
}

TEST_F(Judge, ASlowReferenceAnswersEachInputOnceForAllCandidates) {
  auto const log = "REFERENCE_LOG=" + (folder() / "log").string();
  measure(
      Words{"check", "--set", "impl=workspace,needs_alignment,wavers"} + selecting("contest/time"),
      0, {log});
  auto const inputs = lines_of(read("log"));
  EXPECT_GT(inputs.size(), 2);
  EXPECT_EQ(std::set(inputs.begin(), inputs.end()).size(), inputs.size());
}

class Candidates : public ProductTest {
 protected:
  /// Writes a candidate for `doubling.twice`, whose body starts with `first`.
  void write_candidate(std::string const& file, std::string const& plugin, std::string const& impl,
                       std::string const& first = "", std::string const& on_load = "") const {
    write("candidates/" + file, R"(#include <benchdock/abi.h>
      #include <stdlib.h>
      #include <unistd.h>
      BENCHDOCK_PLUGIN_NOTE(")" + plugin +
                                    R"(", "1");
      static bd_host const* host;
      static bd_status run(void* user, bd_call* call, void* prepared) {)" +
                                    first + R"(
        bd_tensor const *x = host->argument(call, "x")->as.tensor, *y;
        host->allocate_output(call, "y", x->dtype, x->ndim, x->shape, &y);
        for (int i = 0; i < x->shape[0]; ++i) ((double*)y->data)[i] = 2 * ((double*)x->data)[i];
        return BD_OK;
      }
      bd_status benchdock_plugin_entry(bd_host const* table, bd_plugin* plugin) {)" +
                                    on_load + R"(
        bd_impl const impl = {sizeof impl, "doubling.twice", ")" +
                                    impl + R"(", run};
        return (host = table)->add_impl(plugin, &impl);
      })");
  }

  Words cache() const { return {"XDG_CACHE_HOME=" + (folder() / "cache").string()}; }

  static std::map<std::string, Json> rows_of(Json const& results) {
    std::map<std::string, Json> rows;
    for (auto const& row : results.at("leaderboard")) rows[row.at("variant")] = row;
    return rows;
  }
};

TEST_F(Candidates, OneThatFailsInAnyWayCostsOnlyItsOwnRow) {
  write_candidate("a_good.c", "good", "good");
  write_candidate("same plugin.c", "good", "other");
  write_candidate("same_impl.c", "same_impl", "reference");
  write_candidate("same_as_op.c", "doubling", "usurper");
  write_candidate("typo.c", "typo", "typo", "retrun;");
  write_candidate("crashes.c", "crashes", "crashes", "abort();");
  write_candidate("crashes_early.c", "crashes_early", "early", "", "abort();");
  write_candidate("hangs.c", "hangs", "hangs", "pause();");
  std::string const impls =
      "reference,good,same_plugin,same_impl,same_as_op,typo,crashes,crashes_early,hangs";
  auto const results = measure(
      running("doubling/time") + Words{"--plugin", "candidates/", "--set", "in_own_body=false,true",
                                       "--set", "impl=" + impls, "--timeout=8s",
                                       "--setup-timeout=10min", "--processes=2", "--layouts=1"},
      1, cache());
  auto rows = rows_of(results);
  EXPECT_TRUE(rows["good"].contains("rank")) << rows["good"];
  std::map<std::string, std::string> const reasons{
      {"same_plugin", "as is that of a_good.c"},
      {"same_impl", "both add an implementation \"reference\""},
      {"same_as_op", "as is that of doubling.so"},
      {"typo", "did not build: candidates/typo.c:"},
      {"crashes", "SIGABRT"},
      {"crashes_early", "cannot be loaded"},
      {"hangs", "timeout of 8"}};
  for (auto const& [variant, reason] : reasons) {
    EXPECT_THAT(message_of(rows[variant]), HasSubstr(reason)) << variant;
    EXPECT_FALSE(rows[variant].contains("rank") || rows[variant].contains("speedup"));
  }
  EXPECT_THAT(message_of(result_of(results, "doubling/time/in_own_body:true/impl:hangs")),
              HasSubstr("not run, as it hung"));
}

TEST_F(Candidates, WithNoOpToRankItUnderABrokenFileIsAnError) {
  write_candidate("typo.c", "typo", "typo", "retrun;");
  EXPECT_THAT(benchdock(running("clocked/*") + Words{"--plugin", "candidates/"}, 2, cache()).err,
              HasSubstr("typo.c: it did not build"));
}

#ifndef BENCHDOCK_SANITIZED
// The op declares nothing that release 1.0.0 lacked.
TEST_F(Candidates, OnlyTheHonestSoftmaxHasARank) {
  auto const contest = Path(TEST_DATA_DIR) / "softmax_contest";
  auto rows =
      rows_of(measure({"run", "--plugin", contest / "op.cpp", "--plugin", contest / "candidates",
                       "--set", "rows=64", "--set", "cols=127,128", "--layouts=1", "--processes=3",
                       "--time", "100ms", "--threshold=50%"},
                      1, cache() + Words{"CXXFLAGS=-O1"}));
  ASSERT_EQ(rows.size(), 8);
  for (auto const& [variant, row] : rows)
    EXPECT_EQ(row.contains("rank"), variant == "honest" || variant == "reference") << row;
}
#endif

}  // namespace
