// Tests that need a GPU. They drive the real program, and find it from their own place, so that
// scripts/gpu-check can take them to another machine.
#include <gmock/gmock.h>

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

/// What the program prints, whatever its exit code; discarded if that is no JSON.
Json benchdock(std::string const& words) {
  std::filesystem::current_path(std::filesystem::read_symlink("/proc/self/exe").parent_path());
  auto const command = "BENCHDOCK_PLUGIN_PATH=../../test_plugins ../../bin/benchdock " + words;
  // NOLINTNEXTLINE(bugprone-command-processor): the words are this file's own.
  std::unique_ptr<FILE, int (*)(FILE*)> const output(::popen(command.c_str(), "r"), ::pclose);
  return Json::parse(output.get(), nullptr, false);
}

/// The results by the value of one parameter.
std::map<std::string, Json> by(std::string const& parameter, Json const& document) {
  std::map<std::string, Json> results;
  for (auto const& result : document.at("results"))
    results[result["params"].at(parameter)] = result;
  return results;
}

std::string why_no_gpu() {
  auto const probe = benchdock("check --format json --filter gpu_limits/copy --set size=1");
  if (probe.is_discarded()) return "built without the CUDA toolkit";
  auto const& result = probe["results"][0];
  return result["status"] == "skipped" ? result["message"] : "";
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    static std::string const why = why_no_gpu();
    if (why.empty()) return;
    ASSERT_EQ(std::getenv("BENCHDOCK_REQUIRE_GPU"), nullptr) << why;
    GTEST_SKIP() << why;
  }
};

TEST_F(Gpu, BundledImplementationsPassTheirOpsChecks) {
  for (auto const* const selection :
       {"--filter accumulate_n/add_n --set size=100003 --set inputs=1,1001",
        "--filter truncated_normal/general --set rows=9001 --set dtype=float32,float64"}) {
    auto const results = benchdock(std::string("check --format json --set impl=cuda ") + selection);
    EXPECT_EQ(results.at("results").size(), 2);
    for (auto const& result : results["results"]) EXPECT_EQ(result["status"], "ok") << result;
  }
}

TEST_F(Gpu, SamplesAreTheCpusButForRounding) {
  for (auto const& [dtype, tolerance] : {std::pair{"float32", 2e-5}, {"float64", 1e-12}}) {
    auto const call = std::string("call truncated_normal.sample shape=[4,1501] seed=7 ") +
                      "min=[-2,2,40,1] max=[2,inf,inf,1.0001] dtype=" + dtype + " --impl ";
    auto const expected = benchdock(call + "simd").at("samples").flatten();
    auto const found = benchdock(call + "cuda").at("samples").flatten();
    ASSERT_EQ(found.size(), 4 * 1501);
    for (auto const& item : expected.items()) {
      ASSERT_NEAR(found.at(item.key()), item.value(), tolerance) << dtype << item.key();
    }
  }
}

TEST_F(Gpu, CallAddsOnTheDevice) {
  EXPECT_EQ(benchdock("call accumulate_n.add_n inputs=[[1,2,3],[4,5,6]] --impl cuda").at("sum"),
            Json({5, 7, 9}));
}

TEST_F(Gpu, TheSoftmaxExamplesAreRight) {
  auto const results = by("impl", benchdock("check --format json --plugin softmax_cuda "
                                            "--filter softmax/rows --set columns=1024"));
  EXPECT_EQ(results.at("cuda_thread_per_row")["status"], "ok");
  EXPECT_EQ(results.at("cuda_warp_per_row")["status"], "ok");
}

TEST_F(Gpu, AWrongKernelIsCaught) {
  auto const results =
      by("impl", benchdock("check --format json --plugin gpu_faults --set impl=zeros "
                           "--filter accumulate_n/add_n --set size=128 --set inputs=10"));
  EXPECT_EQ(results.at("zeros")["status"], "wrong");
}

TEST_F(Gpu, AStrayWriteIsCaught) {
  auto const results =
      by("impl", benchdock("check --format json --plugin gpu_faults --set impl=past_end,spoils "
                           "--filter accumulate_n/add_n --set size=128 --set inputs=10"));
  EXPECT_EQ(results.at("past_end")["status"], "wrong");
  EXPECT_EQ(results.at("spoils")["status"], "wrong");
}

// On a card in exclusive-process mode, this tests that mode too.
TEST_F(Gpu, SidesThatEachNeedMostOfTheCardAreCompared) {
  auto const document = benchdock(
      "compare --format json ../../test_plugins/gpu_faults.so ../../test_plugins/gpu_faults.so "
      "--filter gpu_faults/hog --processes 2 --time 20ms");
  EXPECT_TRUE(document.at("comparisons").at(0).contains("ratio")) << document;
  EXPECT_THAT(document["results"].dump(), HasSubstr("cannot share the GPU"));
}

TEST_F(Gpu, AMissingKernelImageIsNamed) {
  auto const result = benchdock("check --format json --filter no_image").at("results").at(0);
  if (result["status"] == "ok") GTEST_SKIP() << "this GPU runs the plugin's one architecture";
  EXPECT_THAT(result.value("message", ""), HasSubstr("no kernel image for this GPU"));
}

TEST_F(Gpu, AnErrorCostsOnlyTheInstanceThatCausedIt) {
  auto results = by("fault", benchdock("run --format json --filter gpu_faults/fault --processes 2 "
                                       "--time 20ms --iterations 200"));
  EXPECT_EQ(results["illegal_address"]["status"], "error");
  EXPECT_THAT(results["illegal_address"].value("message", ""),
              HasSubstr("cudaErrorIllegalAddress"));
  EXPECT_EQ(results["bad_launch"]["status"], "error");
  EXPECT_EQ(results["too_large"]["status"], "skipped");
  EXPECT_EQ(results["none"]["status"], "ok");
}

// The kernel waits on the device's own timer, so no load can make it shorter.
TEST_F(Gpu, NoWayOfLaunchingHidesAKernelsTime) {
  auto const document = benchdock(
      "run --format json --filter gpu_faults/spin --processes 1 "
      "--time 20ms --iterations 20 ");
  auto results = by("how", document);
  ASSERT_EQ(results.size(), 5);
  for (auto const& [how, result] : results) {
    EXPECT_EQ(result.at("clock"), "gpu");
    EXPECT_GE(result.at("time_ns").at("estimate"), 19e3) << how;
  }
  EXPECT_LT(results["slow_host"]["time_ns"]["estimate"], 2e6) << "the CPU's 2 ms are timed";
  EXPECT_FALSE(results["plain"]["counters"].contains("includes_launch_cost"));
  EXPECT_TRUE(results["synchronises"]["counters"].contains("includes_launch_cost"));
  EXPECT_TRUE(results["other_stream"]["counters"].contains("uses_other_streams"));
  EXPECT_THAT(document["context"].dump(), HasSubstr("gpu.driver"));
}

TEST_F(Gpu, ALongKernelStaysBehindTheGateColdOrHot) {
  for (std::string const cache : {"cold", "hot"}) {
    auto const results = benchdock(
        "run --format json --filter gpu_faults/spin --set us=2000 --set how=plain "
        "--processes 1 --iterations 100 --time 1ms --gpu-cache " +
        cache);
    EXPECT_FALSE(results.at("results")[0].at("counters").contains("includes_launch_cost"));
  }
}

TEST_F(Gpu, ADeviceThatIsNotThereIsNamed) {
  auto const results = benchdock("check --format json --filter gpu_limits/copy --device 1000");
  EXPECT_THAT(results.at("results")[0].value("message", ""), HasSubstr("got 1000"));
}

}  // namespace
