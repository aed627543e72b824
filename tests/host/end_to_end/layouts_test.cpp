// Code layouts, from the link to the verdict. The cases report a time that follows from where their
// code lies, so a balanced sweep gives an exact mean.
#include "priced.hpp"

namespace {

class Layouts : public PricedTest {
 protected:
  static std::string fixture(std::string const& name) {
    return source_folder() / "tests/host/fixtures" / name;
  }

  /// Links through benchdock, which must have nothing to warn of.
  void link(Words const& command, std::string const& layouts = "8") const {
    EXPECT_EQ(benchdock(Words{"link", "--layouts", layouts, "--"} + command).err, "");
  }

  /// Compiles and links the plugin in one command.
  void build(std::string const& file, Words const& more = {},
             std::string const& layouts = "8") const {
    link(plugin_command(file, "cost()") + Words{fixture("placed.cpp"), "-lstdc++"} + more, layouts);
  }

  void build_with_library(std::string const& base, Words const& more = {}) const {
    create_directories(folder() / "build/core");
    link({"c++", "-O2", "-shared", "-fPIC", "-DBASE=" + base, fixture("placed.cpp"), "-o",
          "build/core/libcore.so"});
    link(plugin_command("build/suite.so", "cost()") +
         Words{"-Lbuild/core", "-lcore", "-Wl,-rpath," + (folder() / "build/core").string()} +
         more);
  }

  Json run(std::string const& file, Words const& more = {}) const {
    return measure(Words{"run", "--plugin", file} + more)["results"].at(0);
  }

  void expect_balanced(std::string const& file, Words const& more = {}) const {
    auto const result = run(file, more);
    EXPECT_NEAR(result["time_ns"]["estimate"], 1300, 1e-6) << result;
    EXPECT_GE(result["layouts"], 8);
  }
};

/// The parameters are the compiler, the linker, and the option for link-time optimisation.
class LayoutsByToolchain
    : public Layouts,
      public testing::WithParamInterface<std::tuple<std::string, std::string, std::string>> {};

TEST_P(LayoutsByToolchain, CodeInAStaticLibraryTakesEveryOffsetAndStillWorks) {
  auto const& [compiler, linker, lto] = GetParam();
  Words const tools{compiler, "-O2", "-g", "-fPIC", "-ffunction-sections", lto};
  // GNU ar may be unable to index LLVM's intermediate code.
  std::string const library = compiler != "gcc" && lto == "-flto" ? "placed.o" : "libplaced.a";
  Words const linking = tools + Words{"-shared",
                                      "-fuse-ld=" + linker,
                                      "-Wl,--gc-sections",
                                      "-Wl,--build-id",
                                      "priced.o",
                                      library,
                                      "-lstdc++",
                                      "-o",
                                      "p.so"};
  auto const linker_program = linker == "lld" ? "ld.lld-19" : "ld." + linker;
  if (!works({compiler, "--version"}) || !works({linker_program, "--version"}))
    GTEST_SKIP() << "needs " << compiler << " and " << linker_program;
  execute(tools + Words{"-c", "-I", source_folder() / "sdk/include", fixture("priced.c"),
                        fixture("placed.cpp")});
  if (library != "placed.o") execute({"ar", "qcs", library, "placed.o"});
  link(linking);
  expect_balanced("p.so");
}

std::vector<LayoutsByToolchain::ParamType> toolchains() {
  std::vector<LayoutsByToolchain::ParamType> all;
  for (std::string const compiler : {"gcc", "clang-19"}) {
    for (std::string const linker : {"bfd", "gold", "lld", "mold"}) {
      all.emplace_back(compiler, linker, "-fno-lto");
      // lld cannot read GCC's intermediate code.
      if (compiler != "gcc" || linker != "lld") all.emplace_back(compiler, linker, "-flto");
    }
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Toolchains, LayoutsByToolchain, testing::ValuesIn(toolchains()));

TEST_F(Layouts, StaticDataTakesEveryOffsetThatItsAlignmentAllows) {
  link(plugin_command("p.so", "cost()") + Words{fixture("placed_data.c")});
  expect_balanced("p.so");
}

TEST_F(Layouts, TheResultSaysHowFarTheTimeDependsOnLayout) {
  build("p.so");
  auto const result = run("p.so");
  EXPECT_NEAR(result["layout_range_ns"]["low"], 1000, 1e-3);
  EXPECT_NEAR(result["layout_range_ns"]["high"], 1600, 1e-3);
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("by 60%: from 1.00 us to 1.60 us"));
  link(plugin_command("steady.so", "1000"));
  EXPECT_FALSE(run("steady.so").contains("layout_range_ns"));
}

TEST_F(Layouts, AHarmlessEditIsTheSameInLayoutsAndOnlyDoubtfulWithout) {
  build("old.so");
  int differences = 0;
  for (int const bytes : {16, 32, 48}) {
    write("unused.s",
          ".text\n.skip " + std::to_string(bytes) + "\n.section .note.GNU-stack,\"\"\n");
    auto command = plugin_command("new.so", "cost()") + Words{fixture("placed.cpp"), "-lstdc++"};
    command.insert(command.begin() + 1, "unused.s");
    link(command);
    EXPECT_THAT(compare({"old.so", "new.so", "--measure=all"}, 0).out, HasSubstr("1 same"));
    auto const as_linked = measure(
        {"compare", "old.so", "new.so", "--layouts", "1", "--measure=all", "--fail-on", "none"});
    auto const& comparison = as_linked["comparisons"][0];
    EXPECT_EQ(as_linked["results"][0]["layouts"], 1);
    EXPECT_EQ(comparison.contains("may_be_layout"), comparison["verdict"] != "same");
    differences += comparison["verdict"] != "same" ? 1 : 0;
  }
  EXPECT_GT(differences, 0);
}

TEST_F(Layouts, ARealChangeIsFoundAndDoubtedOnlyIfASideHasOneLayout) {
  build("old.so");
  build("new.so", {"-DBASE=1065"});
  EXPECT_THAT(compare({"old.so", "new.so"}, 3).out,
              AllOf(HasSubstr("1.05"), Not(HasSubstr("possibly"))));
  plugin("plain.so", "2000");
  EXPECT_THAT(
      compare({"old.so", "plain.so"}, 3).out,
      AllOf(HasSubstr("possibly due to code layout"), HasSubstr("plain.so has one code layout")));
}

TEST_F(Layouts, TheSettingAndTheLinkLimitTheirNumber) {
  build("p.so", {}, "auto");
  EXPECT_EQ(run("p.so", {"--processes", "40"})["layouts"], 16);
  EXPECT_EQ(run("p.so", {"--layouts", "4"})["layouts"], 4);
  build("p.so", {}, "1");
  EXPECT_EQ(run("p.so")["layouts"], 1);
  benchdock({"run", "--plugin", "p.so", "--layouts", "0"}, 2);
  benchdock({"link", "--layouts", "999", "--", "cc"}, 2);
}

TEST_F(Layouts, TheySurviveACopyAndAStripAndLeaveNothingBehind) {
  build("p.so", {"-s"});
  execute({"strip", "p.so", "-o", "copy.so"});
  remove(folder() / "p.so");
  expect_balanced("copy.so");
  create_directory(folder() / "tmp");
  measure({"run", "--plugin", "copy.so"}, 0, {"TMPDIR=" + (folder() / "tmp").string()});
  EXPECT_TRUE(is_empty(folder() / "tmp"));
}

TEST_F(Layouts, ASharedLibraryIsSweptButNotChanged) {
  build_with_library("1000", {"-Wl,--disable-new-dtags"});
  EXPECT_EQ(read("build/core/libcore.so").find(".benchdock"), std::string::npos);
  remove(folder() / "build/core/libcore.so.layouts");
  expect_balanced("build/suite.so");
}

TEST_F(Layouts, ACopyOfThePluginAloneKeepsItsOldLibrary) {
  build_with_library("1000");
  copy(folder() / "build/suite.so", folder() / "build/old.so");
  build_with_library("2300");
  EXPECT_THAT(compare({"build/old.so", "build/suite.so"}, 3).out, HasSubstr("2.00x slower"));
  EXPECT_THAT(compare({"build/suite.so", "build/old.so"}, 0).out, HasSubstr("2.00x faster"));
}

TEST_F(Layouts, ALibraryThatWasRebuiltAloneIsNotReplacedByItsOldLayouts) {
  build_with_library("1000");
  library("build/core/libcore.so", 5000);
  EXPECT_NEAR(run("build/suite.so")["time_ns"]["estimate"], 5000, 1e-6);
}

TEST_F(Layouts, CodeStillFindsTheFilesNearIt) {
  write("near.c", R"(#define _GNU_SOURCE
#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>
double cost(void) {
  Dl_info info;
  dladdr(cost, &info);
  return chdir(dirname((char*)info.dli_fname)) || access("beside", R_OK) || access("../share/data", R_OK) ? -1 : 7;
})");
  write("tree/lib/beside", "");
  write("tree/share/data", "");
  link(plugin_command("tree/lib/p.so", "cost()") + Words{"near.c"});
  EXPECT_EQ(run("tree/lib/p.so")["layouts"], 8);
}

TEST_F(Layouts, ResponseFilesThinArchivesAndSpacesWork) {
  create_directory(folder() / "a b");
  execute({"c++", "-O2", "-fPIC", "-ffunction-sections", "-c", fixture("placed.cpp"), "-o",
           "a b/placed.o"});
  execute({"ar", "qcsT", "a b/libthin.a", "a b/placed.o"});
  write("words", "-L 'a b'\n-lthin -lstdc++ -Wl,-Map,p.map");
  link(plugin_command("a b/p.so", "cost()") + Words{"@words"});
  expect_balanced("a b/p.so");
  EXPECT_THAT(read("p.map"), Not(HasSubstr("spacer")));
}

TEST_F(Layouts, CodeThatDidNotMoveIsNamed) {
  execute({"c++", "-O2", "-fPIC", "-c", fixture("placed.cpp")});
  EXPECT_THAT(benchdock(Words{"link", "--"} + plugin_command("p.so", "cost()") +
                        Words{"placed.o", "-lstdc++"})
                  .err,
              AllOf(HasSubstr("takes every offset"), HasSubstr("-ffunction-sections")));
}

TEST_F(Layouts, OtherCommandsPassThroughAndFailuresAreTheCompilers) {
  link({"c++", "-c", fixture("placed.cpp"), "-o", "placed.o"});
  EXPECT_THAT(benchdock({"link", "--", "cc", "missing.o"}, 1).err, HasSubstr("missing.o"));
  EXPECT_THAT(
      benchdock(Words{"link", "--"} + plugin_command("p.so", "1") + Words{"-Wl,--build-id=none"})
          .err,
      HasSubstr("only one code layout: it has no build id"));
}

TEST_F(Layouts, DamagedLayoutsAreReportedAndCanBeLeftOut) {
  build("p.so");
  auto bytes = read("p.so");
  bytes[bytes.find("\"version\":1") + 400] ^= 1;
  write("p.so", bytes);
  EXPECT_THAT(benchdock({"run", "--plugin", "p.so"}, 1).out,
              HasSubstr("code layouts of p.so are damaged"));
  run("p.so", {"--layouts", "1"});
}

TEST_F(Layouts, ALanguageOptionAppliesOnlyToItsSources) {
  copy(fixture("placed.cpp"), folder() / "placed.txt");
  link(plugin_command("p.so", "cost()") + Words{"-x", "c++", "placed.txt", "-lstdc++"});
  expect_balanced("p.so");
}

TEST_F(Layouts, SourcesThatUseAProfileAreNotCompiledAgain) {
  EXPECT_THAT(
      benchdock(Words{"link", "--"} + plugin_command("p.so", "1") + Words{"-fprofile-use"}).err,
      HasSubstr("compile the sources in a command of their own"));
}

TEST_F(Layouts, ThinLtoKeepsASourceThatHasOnlyData) {
  write("data.c", "double volatile table[] = {0};");
  auto command =
      plugin_command("p.so", "({ extern double volatile table[]; table[0] + cost(); })") +
      Words{"data.c", fixture("placed.cpp"), "-lstdc++", "-flto=thin", "-fuse-ld=lld"};
  command[0] = "clang-19";
  if (!works(command)) GTEST_SKIP() << "clang or lld is missing";
  link(command);
  expect_balanced("p.so");
}

TEST_F(Layouts, ALibraryThatIsNamedByItsWholePathCountsAsOneLayout) {
  build_with_library("1000");
  link(plugin_command("p.so", "cost()") + Words{folder() / "build/core/libcore.so"});
  EXPECT_EQ(run("p.so")["layouts"], 1);
}

TEST_F(Layouts, BuildsWithOneFixedIdKeepTheirOwnLayouts) {
  build("old.so", {"-Wl,--build-id=0x0123456789abcdef"});
  build("new.so", {"-Wl,--build-id=0x0123456789abcdef", "-DBASE=2300"});
  EXPECT_THAT(compare({"old.so", "new.so"}, 3).out, HasSubstr("2.00x slower"));
}

TEST_F(Layouts, ALibraryOnTheLibraryPathThatWasRebuiltAloneIsSeen) {
  create_directory(folder() / "lib");
  link({"c++", "-O2", "-shared", "-fPIC", fixture("placed.cpp"), "-o", "lib/libcore.so"});
  link(plugin_command("a/p.so", "cost()") + Words{"-Llib", "-lcore"});
  execute({"cp", "-a", "a", "b"});
  library("lib/libcore.so", 13000);
  compare({"a/p.so", "b/p.so", "--env", "LD_LIBRARY_PATH=" + (folder() / "lib").string()}, 3);
}

}  // namespace
