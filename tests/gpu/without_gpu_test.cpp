// Tests that with a CUDA toolkit and no GPU, plugins build and load, and their instances are
// skipped.
#include "support/product.hpp"

namespace {

using product::Words;
using testing::HasSubstr;

class WithoutGpu : public product::ProductTest {
 protected:
  Words const hidden{"CUDA_VISIBLE_DEVICES="};
};

TEST_F(WithoutGpu, EveryInstanceOfTheGpuManifestIsSkippedWithTheReason) {
  auto const document =
      measure({"run", product::source_folder() / "manifests/gpu.yaml"}, 0, hidden);
  EXPECT_GT(document["results"].size(), 8);
  for (auto const& result : document["results"]) {
    EXPECT_EQ(result["status"], "skipped");
    EXPECT_THAT(result.value("message", ""), testing::ContainsRegex("no GPU|of memory"));
  }
}

TEST_F(WithoutGpu, ACallSaysWhyItCannotRun) {
  EXPECT_THAT(
      benchdock({"call", "accumulate_n.add_n", "inputs=[[1]]", "--impl", "cuda"}, 1, hidden).err,
      HasSubstr("no GPU"));
}

TEST_F(WithoutGpu, TheCacheIsColdOrHot) {
  benchdock({"run", "--filter", "gpu_limits/copy", "--dry-run", "--gpu-cache", "hot"});
  EXPECT_THAT(benchdock({"run", "--filter", "gpu_limits/copy", "--gpu-cache", "warm"}, 2).err,
              HasSubstr("expected cold or hot"));
}

TEST_F(WithoutGpu, CuFilesBuildForCommonGpusUnlessTheUserSaysOtherwise) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(mine CXX)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    include(${SOURCE}/sdk/cmake/benchdock_add_plugin.cmake)
    add_library(benchdock::sdk INTERFACE IMPORTED)
    benchdock_add_plugin(mine SOURCES ${SOURCE}/examples/softmax_cuda.cu))");
  auto const commands_with = [&](std::string const& option) {
    execute({"env", "-u", "CUDAARCHS", "cmake", "-B", "build", "-G", "Ninja", option});
    return read("build/compile_commands.json");
  };
  EXPECT_THAT(commands_with("-DSOURCE=" + product::source_folder().string()),
              AllOf(testing::ContainsRegex("sm_7[05]"), HasSubstr("code=[sm_80]"),
                    HasSubstr("code=[compute_90,sm_90]")));
  EXPECT_THAT(commands_with("-DCMAKE_CUDA_ARCHITECTURES=86-real"),
              AllOf(HasSubstr("code=[sm_86]"), Not(HasSubstr("sm_90"))));
}

TEST_F(WithoutGpu, TheArchitecturesAreAmongThoseOfTheToolkit) {
  write("choose.cmake", R"(include(${SOURCE}/sdk/cmake/benchdock_cuda.cmake)
    benchdock_choose_cuda_architectures(chosen ./nvcc)
    message("${chosen}"))");
  auto const chosen_from = [&](std::string const& numbers) {
    permissions(write("nvcc", "#!/bin/sh\nprintf 'compute_%s\\n' " + numbers),
                std::filesystem::perms::owner_all);
    return execute({"cmake", "-DSOURCE=" + product::source_folder().string(), "-P", "choose.cmake"})
        .err;
  };
  EXPECT_EQ(chosen_from("35 52 70 72 75 80 86 87"), "70-real;80\n");
  EXPECT_EQ(chosen_from("75 80 86 90 100 120"), "75-real;80-real;90\n");
}

}  // namespace
