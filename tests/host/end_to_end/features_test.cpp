// Tests the SDK's features beyond a plain timed body, such as threads, fresh inputs and cold
// caches.
#include "common.hpp"

namespace {

using Features = ProductTest;

TEST_F(Features, ThreadsGiveALatencyAndATotalThroughput) {
  auto const result = measure(running("features/threads") + Words{"--time", "100ms"})["results"][0];
  EXPECT_EQ(result["concurrency"], 3);
  EXPECT_DOUBLE_EQ(result["items_per_second"], 30e9 / result["time_ns"]["estimate"].get<double>());
  EXPECT_EQ(message_of(measure(running("features/threads") + Words{"--set", "throws=true"},
                               1)["results"][0]),
            "on the third thread");
}

TEST_F(Features, InputsAreFreshAndOnlyTheBodysAllocationsCount) {
  auto const result = measure(running("features/inputs"))["results"][0];
#ifndef BENCHDOCK_SANITIZED  // Allocations cannot be counted under a sanitizer.
  EXPECT_EQ(result["allocations"], 1);
  EXPECT_EQ(result["allocated_bytes"], 100);
#endif
  EXPECT_EQ(result["status"], "ok");
}

TEST_F(Features, TheCacheFolderOutlivesWorkersAndRuns) {
  for (int run = 0; run < 2; ++run)
    measure(running("features/cached"), 0, {"XDG_CACHE_HOME=" + folder().string()});
  EXPECT_EQ(read("made"), ".");
}

TEST_F(Features, AColdCacheSeparatesTheIterations) {
  auto const results =
      measure(running("features/cold") +
              Words{"--iterations", "3", "--warmup", "0", "--processes", "1", "--time", "1us"});
  EXPECT_EQ(results["results"][0]["iterations"], 3);
}

TEST_F(Features, ReusedWorkersServeManyInstancesAndACrashStillCostsOne) {
  auto const results = measure(running("features/reused"), 0, {"REUSE=1"});
  EXPECT_EQ(read("workers"), ".....");
  EXPECT_EQ(results["results"][3]["samples_ns"].size(), 5);
  Words statuses;
  auto const mixed =
      measure(running("features/reused") + Words{"--set", "n=1,13,14,2"}, 1, {"REUSE=1"});
  for (auto const& result : mixed["results"]) statuses.push_back(result["status"]);
  EXPECT_THAT(statuses, ElementsAre("ok", "crashed", "ok", "ok"));
}

TEST_F(Features, ACaseRunsOverTypes) {
  auto const results = measure(running("features/types"));
  EXPECT_EQ(result_of(results, "features/types/type:int8")["rank"], 1);
  EXPECT_NEAR(result_of(results, "features/types/type:float32")["time_ns"]["estimate"], 4, 1e-6);
}

TEST_F(Features, ACaseThatNeedsTooMuchMemoryIsSkipped) {
  EXPECT_THAT(message_of(measure(running("features/hungry"))["results"][0]),
              HasSubstr("of memory"));
}

TEST_F(Features, AnyTextCanNameACase) {
  EXPECT_EQ(measure(running("features/my*"))["results"][0]["id"], "features/my%20file%402.txt");
}

TEST_F(Features, ABodyThatDoesNothingIsWarnedOf) {
  EXPECT_THAT(benchdock(running("features/empty") + Words{"--time", "10ms"}).err,
              HasSubstr("optimised away"));
}

}  // namespace
