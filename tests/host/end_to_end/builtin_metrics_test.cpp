// Each built-in metric is right, for each kind of work, or says why it cannot be measured.
#include "host/end_to_end/metered.hpp"

namespace {

class BuiltinMetrics : public MeteredTest {
 protected:
  static std::string program_of(std::string const& side) {
    return build_folder() / "test_programs" / side / "metered_program";
  }

  static Words comparing_programs(std::string const& name) {
    return {"compare", program_of("old"), program_of("new"), "--filter", "*/" + name};
  }

  static std::pair<double, double> values(Json const& metric) {
    return {metric.at("baseline"), metric.at("candidate")};
  }

  /// Real times are no concern here.
  Words const heap{"--metric", "allocations=0%,allocated_bytes=0%,peak_heap=0%", "--threshold",
                   "1000%"};
};

TEST_F(BuiltinMetrics, PeakMemoryIsShownUntilItIsDeclared) {
  auto const shown = benchdock(comparing("memory") + Words{"--time", "10ms"}).out;
  EXPECT_THAT(shown, testing::ContainsRegex("peak_memory .* MiB .* MiB .*x as much"));
  auto const metric =
      metrics_after(comparing("memory") + Words{"--metric", "peak-memory"}, 3)["peak_memory"];
  EXPECT_EQ(metric["unit"], "B");
  EXPECT_NEAR(values(metric).second - values(metric).first, 40 << 20, 8 << 20);
  measure(comparing("twenty") + Words{"--metric", "peak_memory"}, 0);
}

TEST_F(BuiltinMetrics, AFasterSideDoesNotSeemToNeedMoreMemory) {
  Words const flags{"--metric", "peak_memory=30%", "--time", "200ms"};
  EXPECT_EQ(metrics_after(comparing("leaking") + flags, 0)["peak_memory"]["verdict"], "same");
}

TEST_F(BuiltinMetrics, TheTailIsJudgedApartFromTheMean) {
  auto const results =
      measure(comparing("tail") + Words{"--metric", "p99", "--threshold", "10%"}, 3);
  EXPECT_EQ(results["comparisons"][0]["verdict"], "same");
  EXPECT_NEAR(results["comparisons"][0]["metrics"]["p99"]["ratio"]["estimate"], 10.5, 0.4);
  EXPECT_TRUE(results["results"][1].contains("latency"));
}

TEST_F(BuiltinMetrics, CpuTimeIsThatOfOneIteration) {
  auto const results = measure({"exec", "sleep 0.05", "--metric", "cpu_time", "--processes", "2"});
  auto const& result = results["results"][0];
  EXPECT_NEAR(result["metrics"]["cpu_time"]["estimate"], result["cpu_time_ns"], 1);
  EXPECT_LT(result["metrics"]["cpu_time"]["estimate"], 40e6);
}

TEST_F(BuiltinMetrics, OneThatCannotBeMeasuredIsNoPass) {
  auto const words = comparing_programs("twenty") + Words{"--metric", "p99"};
  EXPECT_THAT(message_of(metrics_after(words, 4)["p99"]), HasSubstr("runs the loop itself"));
  measure(words + Words{"--max-hidden", "none"}, 0);
}

TEST_F(BuiltinMetrics, AProgramsCounterIsAMetric) {
  write("m.yaml", "metrics: {output_bytes: {better: lower, threshold: 0.5%, unit: B}}");
  auto const metric = metrics_after(comparing_programs("twenty") + Words{"--manifest", "m.yaml"},
                                    3)["output_bytes"];
  EXPECT_EQ(values(metric), std::pair(1000.0, 1100.0));
  EXPECT_EQ(metric["unit"], "B");
}

#ifndef BENCHDOCK_SANITIZED  // A sanitizer in the worker's executable comes before the counter.
TEST_F(BuiltinMetrics, OneMoreAllocationIsFound) {
  auto const metrics = metrics_after(comparing("twenty") + heap, 3);
  EXPECT_EQ(values(metrics["allocations"]), std::pair(20.0, 21.0));
  EXPECT_EQ(values(metrics["allocated_bytes"]), std::pair(2000.0, 2100.0));
  EXPECT_EQ(metrics["peak_heap"]["verdict"], "same");
  EXPECT_EQ(values(metrics_after(comparing("rare") + heap, 3)["allocations"]),
            std::pair(0.0, 0.05));
}

TEST_F(BuiltinMetrics, OnlyTimedIterationsCount) {
  auto const metrics = metrics_after(comparing("untimed") + heap, 0);
  EXPECT_EQ(values(metrics["allocations"]), std::pair(1.0, 1.0));
  EXPECT_EQ(values(metrics["peak_heap"]), std::pair(64.0, 64.0));
}

TEST_F(BuiltinMetrics, ThePeakOfTheHeapFollowsWhatIsHeldAtOnce) {
  auto const metrics = metrics_after(comparing("held") + heap, 3);
  EXPECT_EQ(metrics["allocated_bytes"]["verdict"], "same");
  EXPECT_EQ(values(metrics["peak_heap"]), std::pair(100'000.0, 200'000.0));
}

TEST_F(BuiltinMetrics, AProgramsTimedIterationsAreCountedAsItIs) {
  auto const metrics = metrics_after(comparing_programs("twenty") + heap, 3);
  EXPECT_EQ(values(metrics["allocations"]), std::pair(20.0, 21.0));
  EXPECT_EQ(values(metrics["peak_heap"]), std::pair(150.0, 150.0));
  EXPECT_EQ(values(metrics_after(comparing_programs("paused") + heap, 0)["allocations"]),
            std::pair(2.0, 2.0));
}

TEST_F(BuiltinMetrics, AProgramsOwnChoiceOfACountIsNoChange) {
  EXPECT_EQ(metrics_after(comparing_programs("growing") + heap, 0)["allocations"]["verdict"],
            "same");
}

TEST_F(BuiltinMetrics, ACatch2SetUpIsNotCounted) {
  auto const results = measure({"run", build_folder() / "test_programs/catch_program", "--filter",
                                "*set-up*", "--allocations"});
  EXPECT_EQ(results["results"][0].value("allocated_bytes", -1.0), 24) << results["results"][0];
}

TEST_F(BuiltinMetrics, ACommandIsCountedWithItsChildrenAndWithoutItsShell) {
  auto const tool = program_of("old");
  auto const results =
      measure(Words{"exec", "--shell", tool + " 10 1000000", tool + " 30 1000000",
                    tool + " 10 1000000; " + tool + " 10 1000000", "--metric", "peak_memory"} +
              heap);
  auto const value = [&](int index, char const* name) -> double {
    return results["results"][index]["metrics"][name]["estimate"];
  };
  EXPECT_NEAR(value(1, "allocations") - value(0, "allocations"), 20, 0.5);
  EXPECT_NEAR(value(0, "peak_heap"), 10e6, 0.2e6);
  EXPECT_NEAR(value(2, "peak_heap"), 10e6, 0.2e6);
  EXPECT_NEAR(value(2, "allocated_bytes"), 20e6, 0.5e6);
  EXPECT_NEAR(value(1, "peak_memory") - value(0, "peak_memory"), 20e6, 4e6);
}

TEST_F(BuiltinMetrics, ACommandMayFirstFreeTheMessageOfAFailedLookUp) {
  write(
      "seeking.c",
      "#include <dlfcn.h>\nstatic void seek(void) { dlsym(0, \"absent\"); dlsym(0, \"absent\"); }\n"
      "__attribute__((section(\".preinit_array\"))) void (*early)(void) = seek;\nint main(void) "
      "{}");
  execute({"cc", "seeking.c", "-o", "seeking", "-ldl"});
  EXPECT_TRUE(
      measure({"exec", "./seeking", "--allocations"})["results"][0].contains("allocations"));
}

TEST_F(BuiltinMetrics, ACommandThatPassesTheCounterByGetsNoFigure) {
  write("own.c",
        "void* __libc_malloc(unsigned long);\nvoid* malloc(unsigned long size) { return "
        "__libc_malloc(size); }\nint main(void) {}");
  write("plain.c", "int main(void) {}");
  execute({"cc", "own.c", "-o", "own"});
  execute({"cc", "-static", "plain.c", "-o", "static"});
  auto const results = measure({"exec", "./own", "./static", "--allocations"})["results"];
  EXPECT_FALSE(results[0].contains("allocations") || results[1].contains("allocations"));
  EXPECT_THAT(results[0]["warnings"].dump(), HasSubstr("its own malloc"));
  EXPECT_THAT(results[1]["warnings"].dump(), HasSubstr("linked statically"));
}
#endif

}  // namespace
