// Bugs at edges and ties have no rank, and no input is learnt by heart.
#include "common.hpp"

namespace {

using Edges = ProductTest;

#ifndef BENCHDOCK_SANITIZED  // The judge would try too few edges in its time.
TEST_F(Edges, OnlyHonestAnswersPass) {
  for (char const* const seed : {"1", "2", "3"}) {
    auto const results = measure(
        {"check", "--plugin", test_plugin("edges"), "--exclude=edges/learnt", "--check-seed", seed},
        1);
    ASSERT_EQ(results["results"].size(), 31);
    for (auto const& result : results["results"]) {
      std::string const impl = result["params"]["impl"];
      EXPECT_EQ(result["status"], impl == "reference" || impl == "honest" ? "ok" : "wrong")
          << result;
    }
  }
}

TEST_F(Edges, NoneOfTwentyFiveIntegerKernelsWithOrdinaryBugsPasses) {
  auto const results = measure(
      {"check", "--plugin", test_plugin("integer_kernels"), "--set=n=10007", "--check-seed=1"}, 1);
  ASSERT_EQ(results["results"].size(), 35);
  for (auto const& result : results["results"]) {
    std::string const impl = result["params"]["impl"];
    EXPECT_EQ(result["status"], impl.starts_with("w_") ? "wrong" : "ok") << result["id"];
  }
}
#endif

TEST_F(Edges, AFindingSaysWhatWasPlantedAndWhere) {
  auto const results = measure(running("edges/argmax") + Words{"--set=impl=drops_last"}, 1);
  EXPECT_THAT(message_of(results["results"][0]), AllOf(HasSubstr("swapped with element 8198"),
                                                       HasSubstr("the shape of the timed input")));
}

TEST_F(Edges, InputsTakeTurnsForAllVariantsIfOneLearns) {
  auto const results = measure(running("edges/learnt") +
                               Words{"--time", "100ms", "--threshold=50%", "--metric=p99"});
  auto const of = [&](std::string const& rest) {
    return result_of(results, "edges/learnt/" + rest);
  };
  EXPECT_EQ(of("one_input:false/impl:reference").value("inputs", 0), 64);
  EXPECT_EQ(of("one_input:false/impl:steady").value("inputs", 0), 64);
  EXPECT_GE(of("one_input:false/impl:reference")["time_ns"]["estimate"], 100e3);
  EXPECT_GE(of("one_input:false/impl:reference")["latency"]["median_ns"], 90e3);
  EXPECT_FALSE(of("one_input:true/impl:reference").contains("inputs"));
  EXPECT_LT(of("one_input:true/impl:reference")["latency"]["median_ns"],
            of("one_input:false/impl:reference")["latency"]["median_ns"]);
}

}  // namespace
