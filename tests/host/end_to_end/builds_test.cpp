// How revisions and sources are built: recipes, named sides, and the cache.
#include "repository.hpp"

#include <deque>

namespace {

using Builds = RepositoryTest;

TEST_F(Builds, ANewProjectNeedsNoFlagAndNoFile) {
  benchdock({"new", "fresh", "--language", "c"});
  current = "fresh";
  git({"init", "--initial-branch=main"});
  commit();
  auto const results = results_of({"compare", "main", "--fail-on", "failed", "--measure", "all"});
  EXPECT_TRUE(results["comparisons"][0].contains("ratio"));
  EXPECT_GT(results["results"][0]["layouts"], 1);
}

TEST_F(Builds, CMakeForgetsOldDefaultsAndABuildIsReused) {
  auto const with_default = [&](char const* value) {
    add_cmake_project(std::string("set(PRICE ") + value +
                      " CACHE STRING \"\")\nset_source_files_properties(suite.c PROPERTIES "
                      "COMPILE_DEFINITIONS PRICE=${PRICE})");
    set_cost("PRICE");
  };
  with_default("1000");
  commit();
  with_default("2000");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  set_cost("(2 * PRICE)");
  EXPECT_NEAR(ratio_of({"main"}), 4, 1e-9);
  EXPECT_THAT(here({"compare", "main"}, 3).err, Not(HasSubstr("building")));
}

TEST_F(Builds, EachRevisionHasItsOwnSharedLibraryInLayouts) {
  add_cmake_project();
  edit("cost.h", "");
  edit("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(suite C CXX)
add_library(core SHARED placed.cpp)
set_target_properties(core PROPERTIES VERSION 1.2 SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY lib)
add_library(suite MODULE suite.c)
target_link_libraries(suite core))");
  edit("benchdock.yaml", "build: {layouts: 8, targets: [suite]}");
  auto const placed = read_text(source_folder() / "tests/host/fixtures/placed.cpp");
  edit("placed.cpp", placed);
  commit();
  edit("placed.cpp", "#define BASE 2300\n" + placed);
  auto const results = results_of({"compare", "main"}, 3);
  EXPECT_NEAR(results["results"][0]["time_ns"]["estimate"], 1300, 1e-6);
  EXPECT_NEAR(results["results"][1]["time_ns"]["estimate"], 2600, 1e-6);
}

TEST_F(Builds, APluginInAProjectOfItsOwnMeetsOldStaticLibraries) {
  edit("CMakeLists.txt",
       "cmake_minimum_required(VERSION 3.22)\nproject(core C)\nadd_library(core STATIC core.c)");
  edit("core.c", "double price = 1000; double cost(void) { return price; }");
  commit();
  edit("core.c", "double price = 2000; double cost(void) { return price; }");
  edit("benchdock.yaml", "build: {source: bench, overlay: .}");
  current = top + "/bench";
  add_cmake_project("add_subdirectory(.. library)\ntarget_link_libraries(suite PRIVATE core)");
  set_cost("cost()");
  current = top;
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
}

TEST_F(Builds, NoPathMakesTwoSidesDiffer) {
  add_cmake_project();
  set_cost("(1000 + sizeof __FILE__)");
  commit();
  edit("notes.txt", "");
  auto const plugins = results_of({"compare", "main"})["context"]["plugins"];
  EXPECT_EQ(plugins.at(0)["build_id"], plugins.at(1)["build_id"]);
}

TEST_F(Builds, AMakefileIsNotTrustedWithAnIncludedSource) {
  add_make_project();
  edit("cost.h", "#include \"part.c\"\n");
  edit("part.c", "#define COST 1000\n");
  commit();
  edit("part.c", "#define COST 2000\n");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
}

TEST_F(Builds, AMakefileIsNotTrustedWithLibrariesNewFilesOrLinks) {
  add_make_project();
  edit("cost.h", "");
  edit("Makefile",
       "-include local\nsuite.so: suite.c | libcost.a\n\t$(CC) $(MORE) -shared -fPIC suite.c "
       "libcost.a -o $@\n"
       "libcost.a: cost.o\n\tar rcs $@ $<\n");
  auto const write_cost = [&](char const* file, char const* cost) {
    edit(file, std::string("double cost(void) { return ") + cost + "; }");
  };
  write_cost("cost.c", "1000");
  write_cost("four.c", "4000");
  write_cost("five.c", "5000");
  commit();
  write_cost("cost.c", "2000");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  edit("local", "MORE = -DCOST=3000");
  EXPECT_NEAR(ratio_of({"main"}), 3, 1e-9);
  remove(folder() / top / "local");
  for (auto const& [target, ratio] : {std::pair{"four.c", 4}, {"five.c", 5}}) {
    execute({"ln", "-sf", target, top + "/cost.c"});
    EXPECT_NEAR(ratio_of({"main"}), ratio, 1e-9);
  }
}

TEST_F(Builds, CMakeFollowsAnExternalProjectAndAFileThatSetsAnOption) {
  add_cmake_project(R"(include(ExternalProject)
ExternalProject_Add(outer SOURCE_DIR ${CMAKE_SOURCE_DIR} CONFIGURE_COMMAND "" INSTALL_COMMAND ""
  BUILD_COMMAND cc -c <SOURCE_DIR>/cost.c -o ${CMAKE_BINARY_DIR}/cost.o BUILD_BYPRODUCTS cost.o)
target_link_libraries(suite PRIVATE ${CMAKE_BINARY_DIR}/cost.o)
add_dependencies(suite outer)
file(STRINGS factor.txt factor)
set(FACTOR ${factor} CACHE STRING "")
target_compile_definitions(suite PRIVATE FACTOR=${FACTOR}))");
  set_cost("(FACTOR * cost())");
  edit("factor.txt", "1");
  edit("cost.c", "double cost(void) { return 1000; }");
  commit();
  edit("cost.c", "double cost(void) { return 2000; }");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  edit("factor.txt", "3");
  EXPECT_NEAR(ratio_of({"main"}), 6, 1e-9);
}

TEST_F(Builds, NoPathLeadsARevisionToTodaysFiles) {
  add_source();
  edit("cost.h", "#include <price.h>\n");
  edit("real.h", "#define COST 1000\n");
  create_directory(folder() / top / "include");
  create_symlink(folder() / top / "real.h", folder() / top / "include/price.h");
  commit();
  edit("real.h", "#define COST 2000\n");
  Words const compare{"compare", "main", "--plugin", "suite.c"};
  EXPECT_THAT(here(compare, 3, {"CPPFLAGS=-Iinclude"}).out, HasSubstr("2.00x slower"));
  EXPECT_THAT(here(compare, 2, {"CPATH=" + (folder() / top / "include").string()}).err,
              HasSubstr("give a relative path"));
}

TEST_F(Builds, ABuildWritesNeitherToOtherBuildsNorThroughTheUsersLinks) {
  add_make_project();
  edit("cost.h",
       "#include <stdio.h>\n#define COST (1000.0 * (fgetc(fopen(\"data\", \"r\")) - '0'))\n");
  edit("benchdock.yaml",
       "build: {layouts: 1, command: 'cat input >data; mkdir -p out; touch out/log; make'}");
  edit("data", "0");
  edit("input", "1");
  commit();
  edit("input", "2");
  create_directory(folder() / "elsewhere");
  create_directory_symlink(folder() / "elsewhere", folder() / top / "out");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  EXPECT_FALSE(exists("elsewhere/log"));
}

TEST_F(Builds, TheFirstBenchmarkPassesAndAnOverlayRunsItOnOldCode) {
  set_cost("500");
  commit();
  add_make_project();
  EXPECT_THAT(here({"compare", "main"}, 0).out,
              AllOf(HasSubstr("1 added"), HasSubstr("`overlay`")));
  EXPECT_THAT(here({"compare", "git:.", "main"}, 2).err, HasSubstr("did not build"));
  add_make_project(", overlay: [suite.c, ./Makefile]");
  EXPECT_NEAR(ratio_of({"main"}), 2, 1e-9);
  add_make_project(", overlay: [bench/]");
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("no file at \"bench\""));
  add_make_project(", overlay: ../outside");
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("within the repository"));
}

TEST_F(Builds, ABaseThatHasBenchmarksAndDoesNotBuildIsNoPass) {
  add_make_project();
  set_cost("no_such_name");
  commit();
  set_cost("1000");
  auto const error = here({"compare", "main"}, 2).err;
  EXPECT_THAT(error, AllOf(HasSubstr("did not build"), HasSubstr("no_such_name")));
  auto const log = lines_of(error.substr(error.find("The whole log is ") + 17))[0];
  EXPECT_THAT(read_text(log), HasSubstr("no_such_name"));
}

TEST_F(Builds, AnOutputThatARevisionNoLongerMakesIsRemoved) {
  add_make_project(", outputs: [suite.so]");
  commit();
  edit("Makefile", "other.so: suite.c\n\t$(CC) -shared -fPIC suite.c -o $@\n");
  EXPECT_THAT(here({"compare", "main"}, 3).out, HasSubstr("1 removed"));
}

TEST_F(Builds, RevisionsThatDifferOnlyInDataDoNotShareAPluginsCacheFolder) {
  edit("suite.cpp", R"(#include <benchdock/plugin.hpp>
#include <fstream>
BENCHDOCK_PLUGIN("suite", "1", plugin) {
  plugin.add_case("x", "", [](benchdock::State& state) {
    auto const kept = std::string(state.cache_dir()) + "/data";
    if (!std::ifstream(kept)) std::ofstream(kept) << std::ifstream("data").rdbuf();
    int cost = 0;
    std::ifstream(kept) >> cost;
    state.measure_manual([=] { return std::chrono::nanoseconds(cost); });
  });
})");
  edit("data", "1000");
  commit();
  edit("data", "2000");
  EXPECT_NEAR(ratio_of({"main", "--plugin", "suite.cpp"}), 2, 1e-9);
}

TEST_F(Builds, MistakesInARecipeAreNamed) {
  add_make_project(", outputs: [suit.so]");
  commit();
  EXPECT_THAT(here({"compare", "main"}, 2).err,
              HasSubstr("no side has the target or output \"suit.so\""));
  add_make_project(", targets: [all], overlai: x");
  auto const error = here({"compare", "main"}, 2).err;
  EXPECT_THAT(error, AllOf(HasSubstr("benchdock.yaml:1:"), HasSubstr("is for CMake"),
                           HasSubstr("\"overlay\""), Not(HasSubstr("building"))));
  edit("benchdock.yaml", "build: {command: 'true'}");
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("no side's build made a plugin"));
  remove(folder() / top / "benchdock.yaml");
  EXPECT_THAT(here({"compare", "main"}, 2).err, HasSubstr("no CMake project"));
}

TEST_F(Builds, ASourceIsCompiledAgainOnlyWhenItOrAHeaderChanges) {
  add_source();
  Words const run{"run", "--plugin", "suite.c"};
  EXPECT_THAT(here(run, 0).err, HasSubstr("compiling suite.c"));
  EXPECT_THAT(here(run, 0).err, Not(HasSubstr("compiling")));
  commit();
  set_cost("3000");
  EXPECT_NEAR(results_of(run)["results"][0]["time_ns"]["estimate"], 3000, 1e-6);
  EXPECT_THAT(benchdock({"list", "cases", "--plugin", "suite.c"}, 0, environment()).out,
              HasSubstr("priced/x"));
  EXPECT_NEAR(ratio_of({"main", "--plugin", "suite.c"}), 3, 1e-9);
  set_cost("no_such_name");
  EXPECT_THAT(here(run, 2).err, HasSubstr("no_such_name"));
  edit("helper.c", "int helper;");
  EXPECT_THAT(here({"run", "--plugin", "helper.c"}, 2).err, HasSubstr("defines no plugin"));
}

TEST_F(Builds, SourcesAndFoldersOfThemAreSidesAndPlugins) {
  for (std::string const side : {"old", "new"}) {
    current = side;
    add_source();
    edit("helper.c", "not C");
  }
  set_cost("2000");
  plugin("built/other.so", "1000", "other");
  current = ".";
  EXPECT_NEAR(ratio_of({"old/suite.c", "new/suite.c"}), 2, 1e-9);
  EXPECT_NEAR(ratio_of({"old", "new"}), 2, 1e-9);
  std::filesystem::rename(folder() / "built", folder() / "new/built");
  EXPECT_THAT(here({"run", "--plugin", "new"}, 0).out, HasSubstr("2 ok"));
}

TEST_F(Builds, NamedSidesHaveTheirOwnFlagsAndVariables) {
  add_make_project();
  edit("cost.h",
       "#include <stdlib.h>\n#ifndef __OPTIMIZE_SIZE__\n#define __OPTIMIZE_SIZE__ 0\n#endif\n"
       "#define COST ((1000 + 1000 * __OPTIMIZE_SIZE__) * (getenv(\"SLOW\") ? 3 : 1))\n");
  edit("benchdock.yaml", R"(build: {command: make, layouts: 1}
sides:
  plain:
  slow: {env: {SLOW: "yes"}}
  small: {from: main, compiler: gcc, flags: -Os}
  both: {from: small, env: {SLOW: "yes"}})");
  commit();
  auto const results = results_of({"compare"}, 3);
  EXPECT_THAT(results["sides"], ElementsAre("plain", "slow", "small", "both"));
  for (auto const& [index, ratio] : {std::pair{0, 3}, {1, 2}, {2, 6}})
    EXPECT_NEAR(results["comparisons"][index]["ratio"]["estimate"], ratio, 1e-9);
  EXPECT_NEAR(ratio_of({"slow", "small"}), 2.0 / 3, 1e-9);
}

TEST_F(Builds, NamedSidesTakeWhatTheCommandSelectsAndRefuseWhatCannotWork) {
  plugin("p.so", "(getenv(\"SLOW\") ? 3000 : 1000)");
  current = ".";
  auto const with = [&](std::string const& side) {
    edit("m.yaml", "plugins: ./p.so\nsides: {a: {}, b: " + side + ", c: {from: b}}");
    return Words{"--manifest", "m.yaml"};
  };
  EXPECT_NEAR(ratio_of(with("{env: SLOW=1}")), 3, 1e-9);
  for (auto const& [side, error] : {std::pair{"{env: {LD_PRELOAD: libnone.so}}", "libnone.so"},
                                    {"{from: p.so, flags: -O3}", "is built already"},
                                    {"{from: c}", "come from each other"},
                                    {"{from: gone.so}", "m.yaml:2:"}}) {
    EXPECT_THAT(here(Words{"compare"} + with(side), 2).err, HasSubstr(error));
  }
}

TEST_F(Builds, ACompilerProbeCanReadStandardInput) {
  add_make_project();
  edit("benchdock.yaml", R"(build:
  command: echo 'int main(void) { return 0; }' | $CC -x c - -o /dev/null && make
  layouts: 1)");
  commit();
  EXPECT_NEAR(ratio_of({"HEAD", "--measure=all"}), 1, 1e-9);
}

TEST_F(Builds, FlagsThatABuildIgnoresAreRefused) {
  add_make_project();
  edit("benchdock.yaml", "build: {command: make CC=/usr/bin/cc}\nsides: {a: {}, b: {flags: -O3}}");
  commit();
  EXPECT_THAT(here({"compare"}, 2).err, HasSubstr("have no effect"));
}

TEST_F(Builds, CommandsAtOnceEachGetTheirOwnRevisions) {
  add_make_project();
  std::deque<Running> commands;
  commit();
  for (int i = 2; i <= 4; ++i) {
    set_cost(std::to_string(1000 * i));
    commit();
  }
  for (int i = 2; i <= 4; ++i) {
    commands.emplace_back(
        command({"compare", "HEAD~3..HEAD~" + std::to_string(4 - i), "--time=10ms"},
                environment() + Words{"BENCHDOCK_CACHE_SIZE=1"}),
        folder());
  }
  for (int i = 2; i <= 4; ++i)
    EXPECT_THAT(commands[i - 2].wait().out, HasSubstr(std::to_string(i) + ".00x slower"));
}

TEST_F(Builds, TheCacheIsListedBoundedAndCleaned) {
  add_make_project();
  commit("The base");
  auto const cache = [&](char const* action) {
    return benchdock({"cache", action}, 0, environment()).out;
  };
  for (char const* const cost : {"2000", "3000"}) {
    set_cost(cost);
    here({"compare", "main"}, 3);
  }
  EXPECT_THAT(cache("list"),
              AllOf(HasSubstr("The base"), HasSubstr("the compiler cache"), HasSubstr("4 builds")));
  set_cost("4000");
  here({"compare", "main"}, 3, {"BENCHDOCK_CACHE_SIZE=1KiB"});
  EXPECT_THAT(cache("list"), HasSubstr("3 builds"));
  EXPECT_THAT(here({"compare", "main"}, 2, {"BENCHDOCK_CACHE_SIZE=much"}).err,
              HasSubstr("BENCHDOCK_CACHE_SIZE"));
  EXPECT_THAT(cache("clean"), HasSubstr("removed 3 builds"));
  EXPECT_THAT(cache("list"), HasSubstr("empty"));
}

}  // namespace
