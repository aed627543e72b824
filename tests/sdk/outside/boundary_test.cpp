// Plugins from other compilers, standard libraries and languages, in one worker process.
#include "outside.hpp"

namespace product {
namespace {

class Boundary : public ProductTest {
 protected:
  void compile(Words const& compiler, std::string const& source, std::string const& name) {
    execute(compiler + Words{"-O1", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC",
                             OUTSIDE_DIR "/boundary/" + source, "-o", name + ".so"});
    run_all.push_back("--plugin=./" + name + ".so");
  }

  void compile_with_first_header() {
    compile({"gcc", "-std=c11", "-I", TEST_DATA_DIR "/release_1.0.0/include"}, "first_release.c",
            "c");
  }

  Words run_all{"run", "--processes=2", "--fail-on=slower"};
};

TEST_F(Boundary, APluginBuiltFromTheFirstHeaderStillRuns) {
  compile_with_first_header();
  auto const results = measure(run_all);
  EXPECT_EQ(result_of(results, "first_release/call/impl:reference")["status"], "ok");
  auto const& claimed = result_of(results, "first_release/claim/nanoseconds:250");
  EXPECT_NEAR(claimed["time_ns"]["estimate"].get<double>(), 250, 1e-6);
  EXPECT_NEAR(claimed["ns_per_item"].get<double>(), 1, 1e-6);
  EXPECT_EQ(claimed["clock"], "manual");
  EXPECT_EQ(claimed["counters"]["answer"], 42);
}

TEST_F(Boundary, EveryToolchainRunsInWorkersAndInOneProcess) {
  std::map<std::string, Words> const toolchains{
      {"gcc", {"g++"}},
      {"old_strings", {"g++", "-D_GLIBCXX_USE_CXX11_ABI=0"}},
      {"no_exceptions", {"g++", "-fno-exceptions", "-fno-rtti"}},
      {"libcxx", {"clang++-19", "-stdlib=libc++"}}};
  if (!works(toolchains.at("libcxx") + Words{"-E", write("probe.cpp", "#include <version>\n")})) {
    GTEST_SKIP() << "needs clang++-19 and libc++";
  }
  compile_with_first_header();
  for (auto const& [name, compiler] : toolchains) {
    compile(compiler + Words{"-std=c++17", "-I", source_folder() / "sdk/include",
                             "-DGUEST_NAME=\"" + name + "\""},
            "guest.cpp", name);
  }
  std::string const text = "a_text_that_no_string_keeps_in_its_own_buffer";
  for (auto const& results : {measure(run_all), measure(run_all + Words{"--in-process"})}) {
    for (auto const& [name, compiler] : toolchains) {
      auto const prefix = name + "/";
      EXPECT_EQ(result_of(results, "first_release/call/impl:" + name)["status"], "ok");
      EXPECT_EQ(result_of(results, (prefix + "ok/text:").append(text))["status"], "ok");
      for (char const* const status : {"wrong", "skipped", "error"}) {
        auto const& result = result_of(results, prefix + status);
        EXPECT_EQ(result["status"], status);
        EXPECT_THAT(result["message"].get<std::string>(), testing::HasSubstr(text));
      }
    }
  }
}

TEST_F(Boundary, TheRustExampleRuns) {
  if (!works({"rustc", "--version"})) GTEST_SKIP() << "needs rustc";
  execute({"rustc", "--edition=2021", "--crate-type=cdylib", "-O", "-Dwarnings",
           source_folder() / "examples/rust/collatz.rs", "-o", "collatz.so"});
  EXPECT_EQ(result_of(measure({"run", "--plugin=./collatz.so"}), "collatz/steps")["status"], "ok");
  benchdock({"validate", "collatz.so"});
}

}  // namespace
}  // namespace product
