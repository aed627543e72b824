// Programs and commands in a project's revisions, with no edit to the project.
#include "host/end_to_end/repository.hpp"

namespace {

class ProgramRevisions : public RepositoryTest {
 protected:
  /// The cost comes from a shared library, and from a file that the build puts beside the program.
  void add_google_project(std::string const& option) const {
    set_cost("1000");
    edit("cost.c", "#include \"cost.h\"\nint cost(void) { return COST; }\n");
    edit("stranger.c", "#include <stdio.h>\nint main(void) { return !fopen(\"" +
                           (folder() / "ran").string() + "\", \"w\"); }\n");
    edit("bench.cpp", R"(#include <benchmark/benchmark.h>
#include <unistd.h>
extern "C" int cost();
void work(benchmark::State& state) {
  if (access("cost.h", R_OK) != 0) state.SkipWithError("it starts in the wrong folder");
  for (auto _ : state) state.SetIterationTime(cost() * 1e-7);
}
BENCHMARK(work)->UseManualTime();
BENCHMARK_MAIN();
)");
    edit("CMakeLists.txt",
         "cmake_minimum_required(VERSION 3.22)\nproject(p C CXX)\n"
         "option(P_SPEED \"Build the benchmarks\" " +
             option + R"()
add_library(cost SHARED cost.c)
add_executable(stranger stranger.c)
if(P_SPEED)
  add_executable(bench bench.cpp)
  target_link_libraries(bench cost benchmark)
endif()
)");
  }
};

TEST_F(ProgramRevisions, AProgramIsRecognisedAndGetsLayoutsAndItsOwnLibrary) {
  add_google_project("ON");
  edit("benchdock.yaml", "build: {layouts: 4}\n");
  commit();
  set_cost("1200");
  auto const results = results_of({"compare", "HEAD"}, 3);
  ASSERT_EQ(results["comparisons"].size(), 1);
  EXPECT_NEAR(results["comparisons"][0]["ratio"]["estimate"], 1.2, 1e-6);
  EXPECT_EQ(result_of(results, "bench/work", "working tree")["layouts"], 4);
  EXPECT_FALSE(exists("ran"));
}

TEST_F(ProgramRevisions, TheOptionThatWouldBuildThemIsNamed) {
  add_google_project("OFF");
  edit("CMakeLists.txt", read_text(folder() / top / "CMakeLists.txt") + "option(P_TESTS \"\" OFF)");
  commit();
  EXPECT_THAT(here({"compare", "HEAD"}, 2).err,
              HasSubstr("cmake: [-DP_SPEED=ON]\n    cmake: [-DP_TESTS=ON]"));
}

TEST_F(ProgramRevisions, ACommandRunsEachRevisionsOwnToolAndBisectFindsAWrongAnswer) {
  edit("tool.c",
       "#include <stdio.h>\n#include \"cost.h\"\nint main(void) { printf(\"%d\\n\", COST); }\n");
  edit("benchdock.yaml",
       R"(build: {command: '$CC tool.c -o "$BENCHDOCK_BUILD_DIR/tool"', layouts: 4}
commands:
  - {name: direct, command: build/tool, same_output: true}
  - {name: piped, command: tool | cat, shell: true, same_output: true}
settings: {threshold: 90%, iterations: 1}
)");
  set_cost("1");
  auto const first = commit();
  commit();
  set_cost("2");
  auto const culprit = commit();
  commit();
  auto const results = results_of({"bisect", first, "HEAD"});
  ASSERT_EQ(results["steps"].size(), 2);
  for (auto const& step : results["steps"]) EXPECT_EQ(step["commit"], culprit);
  EXPECT_EQ(message_of(result_of(results, "exec/direct", "HEAD")),
            "its output differs from the baseline's");
}

TEST_F(ProgramRevisions, AScriptNeedsNoBuild) {
  edit("benchdock.yaml", "commands: [sh job.sh]\n");
  edit("job.sh", "true\n");
  commit();
  edit("job.sh", "exit 7\n");
  EXPECT_EQ(message_of(result_of(results_of({"compare", "HEAD"}, 1), "exec/sh", "working tree")),
            "exited with code 7");
}

}  // namespace
