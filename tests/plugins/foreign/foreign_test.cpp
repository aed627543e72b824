// Tests that implementations from other people's plugins are checked by the op's rule, and ranked.
#include "support/product.hpp"

namespace {

using product::Json;
using product::Words;

class ForeignImplementations : public product::ProductTest {
 protected:
  /// Measures the selection, which must be one group.
  void measure_with(std::string const& command, Words const& plugins, Words words, int code) {
    auto const test_plugins = product::Path(product::test_plugin("my_sum")).parent_path();
    words.insert(words.begin(), {command, "--plugin-path", test_plugins, "--processes", "2",
                                 "--iterations", "20"});
    for (auto const& plugin : plugins) words.insert(words.end(), {"--plugin", plugin});
    results = measure(words, code).at("results");
  }

  Json const& of(std::string const& impl) const {
    for (auto const& result : results) {
      if (result["params"]["impl"] == impl) return result;
    }
    throw std::runtime_error("no result for " + impl);
  }

  void expect(std::string const& impl, char const* status,
              std::string const& message = ".*") const {
    auto const& result = of(impl);
    EXPECT_EQ(result["status"], status) << result;
    EXPECT_THAT(result.value("message", ""), testing::ContainsRegex(message)) << impl;
    EXPECT_TRUE(result["status"] == "ok" ||
                !(result.contains("time_ns") || result.contains("rank")));
  }

  Words const small_sum{"--filter", "accumulate_n/add_n", "--set", "size=128",
                        "--set",    "inputs=10"};
  Json results;
};

TEST_F(ForeignImplementations, TheExampleSumIsRankedOnTheOpsCaseWithNothingElseNamed) {
  measure_with("run", {"my_sum"}, {"--set", "size=128", "--set", "inputs=10"}, 0);
  EXPECT_THAT((std::vector<int>{of("reference")["rank"], of("eigen")["rank"], of("simd")["rank"],
                                of("plain_loop")["rank"]}),
              testing::UnorderedElementsAre(1, 2, 3, 4));
}

TEST_F(ForeignImplementations, TheOrderOfLoadingDoesNotMatter) {
  for (auto const& plugins : {Words{"my_sum", "accumulate_n"}, Words{"accumulate_n", "my_sum"}}) {
    measure_with("check", plugins, small_sum, 0);
    EXPECT_EQ(results[0]["params"]["impl"], "reference");
    expect("plain_loop", "ok");
  }
}

TEST_F(ForeignImplementations, WrongSumsGetNoTimeAndHonestOnesDo) {
  measure_with("run", {"strangers"}, small_sum, 1);
  std::string const mismatch = R"(sum\[[0-9, ]+\]: expected [^ ]+, found [^ ]+)";
  expect("writes_nothing", "wrong", R"(sum\[0\]: expected .* ever written)");
  expect("never_zeroes", "wrong", R"(sum\[0\]: expected [^ ]+, found nan)");
  expect("skips_the_tail", "wrong", R"(sum\[1024\]: expected)");
  expect("stops_at_256", "wrong", mismatch + ", adding 331 ");
  expect("one_part_in_a_million", "wrong", R"(sum\[1000\]: expected)");
  expect("right_at_first", "wrong", R"(sum\[77\]: expected .* after timing)");
  expect("remembers", "wrong", mismatch);
  expect("changes_its_input", "wrong", "changed its input");
  expect("rounds_every_step", "wrong", mismatch + ".* float16");
  expect("backwards", "ok");
  expect("pairwise", "ok");
  expect("doubles_only", "skipped", "serves float64");
  expect("declines", "skipped", "no such shape");
}

TEST_F(ForeignImplementations, WrongSamplersAreCaught) {
  measure_with("check", {"strangers"}, {"--filter", "truncated_normal/two_sd", "--set", "rows=10"},
               1);
  expect("unspoilt", "ok");
  expect("repeats_itself", "wrong", "samples do not fit");
  expect("overflows_in_far_tails", "wrong", "sample 0: .* found inf");
}

TEST_F(ForeignImplementations, TheSoftmaxExampleCatchesOneThatDoesNotSubtractTheMaximum) {
  measure_with("check", {"strangers"}, {"--filter", "softmax/rows", "--set", "columns=16"}, 1);
  expect("no_maximum", "wrong", R"(probabilities\[0, 0\]: expected)");
  for (auto const* const impl : {"reference", "workspace", "eigen"}) expect(impl, "ok");
}

}  // namespace
