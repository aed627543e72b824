// From a package, an installed copy or a git URL to a ranked result, as a new user gets there.
#include "outside.hpp"

namespace product {
namespace {

using testing::HasSubstr;

std::string sorting_source() { return source_folder() / "examples/sorting.cpp"; }

class NewUser : public ProductTest {
 protected:
  Json run(Words const& words) const {
    return execute(Words{used, "run", "--time=10ms", "--processes=2", "--format=json"} + words)
        .json();
  }

  static void expect_ranked(Json const& results) {
    EXPECT_EQ(results["context"]["plugins"].at(0)["optimised"], true);
    ASSERT_GE(results["results"].size(), 2);
    for (auto const& result : results["results"]) EXPECT_TRUE(result.contains("rank")) << result;
  }

  void build(std::string const& project, Words const& options = {}) const {
    execute(Words{"cmake", "-S", project, "-B", project + "/build",
                  "-DCMAKE_PREFIX_PATH=" + (folder() / "moved").string()} +
            options);
    execute({"cmake", "--build", project + "/build"});
  }

  Path used = program();
};

class Installed : public NewUser {
 protected:
  void SetUp() override {
    execute({"cmake", "--install", build_folder(), "--prefix", folder() / "first"});
    rename(folder() / "first", folder() / "moved");
    used = folder() / "moved/bin/benchdock";
  }

  Json new_project(Words const& flags = {}) const {
    execute(Words{used, "new", "my-first"} + flags);
    build("my-first");
    execute({"ctest", "--test-dir", "my-first/build", "--no-tests=error"});
    execute({used, "validate", "my-first/build/my-first.so"});
    return run({"my-first/benchmarks.yaml"});
  }
};

TEST_F(Installed, ANewCppProjectRunsAtOnce) {
  auto const results = new_project();
  expect_ranked(results);
  EXPECT_GE(results["results"][0]["layouts"], 4);
}

TEST_F(Installed, ANewSuiteRunsByNameWithItsDataOnceItsCheckoutIsGone) {
  execute({used, "new", "my-first"});
  build("my-first");
  execute({"cmake", "--install", "my-first/build", "--prefix", "moved"});
  remove_all(folder() / "my-first");
  expect_ranked(run({"my-first:smoke"}));
  EXPECT_EQ(run({"my-first:benchmarks", "--tag=pr"})["results"].size(), 2);
  EXPECT_THAT(execute({used, "list", "manifests"}).out,
              testing::AllOf(HasSubstr("my-first:smoke"), HasSubstr("resampling:quick")));
  execute({used, "run", "resampling:quick", "--dry-run"});
}

TEST_F(Installed, APluginAndItsOwnLibrariesKeepTheirLayoutsWhenInstalled) {
  auto const fixtures = source_folder() / "tests/host/fixtures";
  for (std::string const kind : {"STATIC", "SHARED"}) {
    write(kind + "/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(own C CXX)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
find_package(benchdock REQUIRED)
benchdock_add_plugin(suite SOURCES ${FIXTURES}/priced.c)
benchdock_add_plugin(plain SOURCES ${FIXTURES}/priced.c ${FIXTURES}/placed.cpp LAYOUTS 1)
add_library(core ${KIND} ${FIXTURES}/placed.cpp)
add_library(own::core ALIAS core)
set_target_properties(core PROPERTIES VERSION 1.2 SOVERSION 1)
target_link_libraries(suite PRIVATE own::core)
install(TARGETS core DESTINATION lib)
install(TARGETS suite plain DESTINATION bench)
)");
    build(kind,
          {"-DCMAKE_BUILD_TYPE=Release", "-DKIND=" + kind, "-DFIXTURES=" + fixtures.string()});
    execute({"cmake", "--install", kind + "/build", "--strip", "--prefix", kind + "/installed"});
    remove_all(folder() / kind / "build");
    auto const result = run({"--plugin", kind + "/installed/bench/suite.so"})["results"].at(0);
    EXPECT_GE(result["layouts"], 4);
    EXPECT_NEAR(result["time_ns"]["estimate"], 1300, 1e-6);  // The mean over the four offsets.
    EXPECT_EQ(run({"--plugin", kind + "/installed/bench/plain.so"})["results"][0]["layouts"], 1);
  }
}

TEST_F(Installed, ANewCProjectRunsAtOnceAndItsCTestCatchesAWrongAnswer) {
  expect_ranked(new_project({"--language=c"}));
  execute({"sed", "-i", "s/++bits/bits += 2/", "my-first/my-first.c"});
  build("my-first");
  EXPECT_THAT(execute({"ctest", "--test-dir", "my-first/build", "--output-on-failure"}, 8).out,
              HasSubstr("wrong: each byte has three set bits"));
}

TEST_F(Installed, ANewCudaProjectRunsOrFindsNoGpu) {
  if (!works({"nvcc", "--version"})) GTEST_SKIP() << "needs nvcc";
  auto const results = new_project({"--language=cuda"});
  if (!results["results"].at(0).value("message", "").starts_with("no GPU")) expect_ranked(results);
}

TEST_F(Installed, PkgConfigGivesAllThatACompilerNeeds) {
  if (!works({"pkg-config", "--version"})) GTEST_SKIP() << "needs pkg-config";
  execute({"env", "PKG_CONFIG_PATH=moved/lib/pkgconfig", "sh", "-c",
           "c++ -O1 -shared \"$0\" $(pkg-config --cflags --libs benchdock) -o sorting.so",
           sorting_source()});
  expect_ranked(run({"--plugin=./sorting.so", "--set=size=10"}));
}

TEST_F(Installed, TheGoogleBenchmarkBridgeIsThereAndNeedsNoMain) {
  if (!std::filesystem::exists("/usr/include/benchmark")) GTEST_SKIP() << "needs libbenchmark";
  write("old.cpp", R"(#include <benchmark/benchmark.h>
      static void BM_x(benchmark::State& state) { while (state.KeepRunning()) {} }
      BENCHMARK(BM_x)->Arg(1024)->Threads(2);)");
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(old CXX)
      find_package(benchdock)
      benchdock_add_plugin(old GOOGLE_BENCHMARK SOURCES old.cpp))");
  build(".");
  EXPECT_EQ(result_of(run({"--plugin=build/old.so"}), "old/BM_x/arg0:1024/threads:2")["status"],
            "ok");
}

TEST_F(NewUser, NewOverwritesNothingAndRefusesABadName) {
  write("taken/README.md", "mine");
  EXPECT_THAT(benchdock({"new", "taken"}, 2).err, HasSubstr("taken/README.md"));
  EXPECT_EQ(read("taken/README.md"), "mine");
  for (auto const& name : Words{"a b", "taken/inner", "test", std::string(64, 'x')}) {
    benchdock({"new", name}, 2);
  }
  benchdock({"new", "fine", "--language=go"}, 2);
  EXPECT_EQ(execute({"find", ".", "-not", "-name", ".*"}).out, "./taken\n./taken/README.md\n");
}

class Fetched : public NewUser {
 protected:
  void SetUp() override {
    if (!works({"git", "--version"})) GTEST_SKIP() << "needs git";
    execute({"git", "init", "-b", "main", "origin"});
    for (auto const* name : {"CMakeLists.txt", "cmake", "harnesses", "host", "manifests", "sdk"}) {
      execute({"cp", "-r", source_folder() / name, "origin"});
    }
    execute({"git", "-C", "origin", "add", "."});
    execute({"git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost",
             "commit", "-m", "All"});
    copy_file(Path(sorting_source()), folder() / "sorting.cpp");
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
        project(mine CXX)
        include(FetchContent)
        FetchContent_Declare(benchdock GIT_REPOSITORY file://${CMAKE_SOURCE_DIR}/origin GIT_TAG main)
        FetchContent_MakeAvailable(benchdock)
        benchdock_add_plugin(sorting SOURCES sorting.cpp)
        if(BENCHDOCK_BUILD_HOST)
          enable_testing()
          benchdock_add_check(sorting)
        endif())");
  }
};

TEST_F(Fetched, TheSdkAloneNeedsNoLibrary) {
  Words options{"-DCMAKE_CXX_FLAGS=-O1"};
  for (auto const& name :
       Words{"Boost", "yaml-cpp", "fmt", "nlohmann_json", "CUDAToolkit", "GTest"}) {
    options.push_back("-DCMAKE_DISABLE_FIND_PACKAGE_" + name + "=ON");
  }
  build(".", options);
  expect_ranked(run({"--plugin=build/sorting.so", "--set=size=10"}));
}

TEST_F(Fetched, OneOptionAddsTheHostForTheCheckToUse) {
  execute({"cmake", "-B", "build", "-DBENCHDOCK_BUILD_HOST=ON"});
  EXPECT_THAT(read("build/CTestTestfile.cmake"), HasSubstr("_deps/benchdock-build/bin/benchdock"));
}

class Packaged : public NewUser {
 protected:
  void pack(std::string const& generator) const {
    execute({"cpack", "-G", generator, "--config", build_folder() / "CPackConfig.cmake"});
    create_directory(folder() / "usr");
  }

  void expect_the_main_job_to_run() {
    used = folder() / "usr/bin/benchdock";
    auto const results = run({"truncated_normal", "--filter=*/two_sd"});
    EXPECT_EQ(results["results"].at(0)["status"], "ok");
    EXPECT_THAT(results["context"]["plugins"].at(0)["path"].get<std::string>(),
                testing::StartsWith(folder() / "usr/lib"));
    execute({used, "new", "mine"});
    EXPECT_TRUE(exists("usr/lib/cmake/benchdock/benchdockConfig.cmake"));
  }
};

TEST_F(Packaged, TheArchiveRunsTheMainJob) {
  pack("TGZ");
  execute({"sh", "-c", "tar -xf benchdock-*.tar.gz -C usr --strip-components=1"});
  expect_the_main_job_to_run();
}

TEST_F(Packaged, TheDebNamesItsLibrariesAndRunsTheMainJob) {
  if (!works({"dpkg-shlibdeps", "--version"})) GTEST_SKIP() << "needs dpkg-dev";
  pack("DEB");
  EXPECT_THAT(execute({"sh", "-c", "dpkg-deb --field benchdock_*.deb Depends"}).out,
              testing::ContainsRegex("libtbb.*libyaml-cpp"));
  EXPECT_EQ(execute({"sh", "-c", "dpkg-deb --field benchdock_*.deb Recommends"}).out, "ccache\n");
  execute({"sh", "-c", "dpkg-deb --extract benchdock_*.deb ."});
  expect_the_main_job_to_run();
}

}  // namespace
}  // namespace product
