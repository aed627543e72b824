// The wrappers and the compiler cache: what is shared between revisions, and what must not be.
#include "repository.hpp"

namespace {

class Compilers : public RepositoryTest {
 protected:
  /// Returns the number of objects that have come from the compiler cache.
  int cache_hits() const {
    auto const text = execute({"ccache", "--print-stats", "--dir",
                               folder() / "the cache/benchdock/.builds/ccache"})
                          .out;
    std::string const name = "preprocessed_cache_hit\t";
    return std::stoi(text.substr(text.find(name) + name.size()));
  }

  /// Compiles cost.c by itself, and names it by its whole path, as CMake would.
  void use_flags(std::string const& flags, std::string const& first_step = "true") const {
    add_source();
    edit("cost.h", "");
    edit("benchdock.yaml", "build:\n  layouts: 1\n  command: |\n    " + first_step +
                               "\n    $CC -O2 -fPIC " + flags +
                               " -c \"$PWD/cost.c\"\n    $CC -shared -fPIC " + flags +
                               " suite.c cost.o -o suite.so\n");
  }

  /// Returns the ratio when the file `data` goes from 1 to 2, and no source changes.
  double ratio_for_data() const {
    edit("data", "1");
    commit();
    edit("data", "2");
    return ratio_of({"main"});
  }

  /// Returns a cost() that reads `data` beside the file that `path` names. It first leaves the
  /// folder that workers start in.
  static std::string reader(std::string const& declaration) {
    return "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\ndouble cost(void) {\n" +
           declaration + R"(
  __asm__("" : : "r"(path) : "memory");
  strcpy(strrchr(path, '/'), "/data");
  return chdir("/") == 0 ? 1000 * (fgetc(fopen(path, "r")) - '0') : -1;
})";
  }
};

TEST_F(Compilers, AnObjectWithItsOwnPathIsSharedAndFindsItsOwnData) {
  use_flags("");
  edit("cost.c",
       reader("char const* volatile name = __FILE__; char path[999]; strcpy(path, name);"));
  EXPECT_NEAR(ratio_for_data(), 2, 1e-9);
  EXPECT_EQ(cache_hits(), 1);
}

TEST_F(Compilers, APathIsRightInInstructionsAndUnderLinkTimeOptimisation) {
  edit("cost.c", reader("char path[] = __FILE__;"));
  for (char const* const flags : {"", "-O0", "-Os", "-flto"}) {
    use_flags(flags);
    EXPECT_NEAR(ratio_for_data(), 2, 1e-9) << flags;
  }
  use_flags("");
  EXPECT_THAT(here({"compare", "main"}, 3, {"CC=gcc -flto"}).out, HasSubstr("2.00x slower"));
}

TEST_F(Compilers, AnObjectDoesNotDependOnWhichRevisionFilledTheCache) {
  use_flags("");
  edit("cost.c", "double cost(void) { return 1000; }");
  commit();
  commit();
  auto const build_id_of = [&](char const* revision) {
    return results_of({"compare", revision, revision})["context"]["plugins"][0]["build_id"];
  };
  auto const older = build_id_of("main~1");
  benchdock({"cache", "clean"}, 0, environment());
  EXPECT_EQ(build_id_of("main"), older);
}

TEST_F(Compilers, FilesThatOnlyTheAssemblerReadsAreNeverStale) {
  use_flags("", "echo \".byte $(cat data)\" >digit.s; tr 12 '\\1\\2' <data >digit.bin");
  for (std::string const directive : {R"(.include \"digit.s\")", R"(.incbin\t\"digit.bin\")"}) {
    edit("cost.c", R"(__asm__(".section .rodata\ndigit: )" + directive + R"(\n.previous");
extern char const digit[] __attribute__((visibility("hidden")));
double cost(void) { return 1000 * *digit; })");
    EXPECT_NEAR(ratio_for_data(), 2, 1e-9) << directive;
  }
  edit("cost.c", R"code(__asm__(R"(.section .rodata
digit:
  .incbin "digit.bin"
.previous)");
extern char const digit[] __attribute__((visibility("hidden")));
double cost(void) { return 1000 * *digit; })code");
  EXPECT_NEAR(ratio_for_data(), 2, 1e-9);
}

TEST_F(Compilers, CMakesWholePathsLeadToEachSidesOwnFiles) {
  add_cmake_project(R"(add_executable(helper helper.c)
target_compile_definitions(helper PRIVATE DATA="${CMAKE_SOURCE_DIR}/data")
target_compile_definitions(suite PRIVATE HELPER="$<TARGET_FILE:helper>"))");
  edit("helper.c",
       "#include <stdio.h>\nint main(void) { return fgetc(fopen(DATA, \"r\")) - '0'; }");
  edit("cost.h",
       "#include <sys/wait.h>\n#define COST 1000 * WEXITSTATUS(system(\"'\" HELPER \"'\"))");
  EXPECT_NEAR(ratio_for_data(), 2, 1e-9);
}

TEST_F(Compilers, AValidCommandStaysValidAndAnInvalidOneFails) {
  if (!works({"clang-19", "--version"})) GTEST_SKIP() << "needs clang 19";
  add_make_project();
  edit("pch.h", "int f(void);\n");
  edit("x.s", ".text\n");
  edit("unused.c", "static int unused;\n");
  edit("one_section.c",
       "void a(void) { __asm__(\"first:\"); }\n"
       "void b(void) { __asm__(\".if . - first\\n.endif\"); }\n");
  edit("steps", R"(g++ -x c++-header pch.h -o pch.h.gch
g++ -Winvalid-pch -Werror -include pch.h -x c++ -c /dev/null -o empty.o
clang-19 -Werror -c x.s
clang-19 -Werror -c unused.c
gcc -c one_section.c
echo '-c "unused.c" -o "from file.o"' >arguments; gcc @arguments; test -e 'from file.o'
gcc -MD -c unused.c; grep -q unused.o: unused.d
if gcc -Wall -Werror -c unused.c; then exit 1; fi
make)");
  edit("benchdock.yaml",
       "build: {layouts: 1, command: . ./steps}\nsides: {a: {}, b: {flags: '-Wl,-O1 -DB'}}");
  commit();
  here({"compare"}, 0);
}

TEST_F(Compilers, FlagsReachAPinnedCompilerAndAnotherCompilerIsRefused) {
  add_cmake_project();
  edit("cost.h", "#ifndef COST\n#define COST 1000\n#endif\n");
  commit();
  auto const with = [&](std::string const& side) {
    edit("benchdock.yaml",
         "build: {cmake: [-DCMAKE_C_COMPILER=/usr/bin/gcc]}\nsides: {a: {}, b: " + side + "}");
  };
  with("{flags: -DCOST=2000}");
  EXPECT_NEAR(ratio_of({}), 2, 1e-9);
  with("{compiler: cc}");
  EXPECT_THAT(here({"compare"}, 2).err, HasSubstr("have no effect"));
}

TEST_F(Compilers, FlagsThatMissOnlySomeSourcesAreRefused) {
  add_source();
  edit("other.c", "int other;");
  edit("benchdock.yaml", R"(sides: {a: {}, b: {flags: -O3}}
build: {layouts: 1, command: /usr/bin/cc -fPIC -c other.c && $CC -shared -fPIC suite.c other.o -o suite.so})");
  commit();
  EXPECT_THAT(here({"compare"}, 2).err, HasSubstr("have no effect"));
}

TEST_F(Compilers, TheProjectsOwnCcacheIsLeftOut) {
  add_cmake_project("set_property(TARGET suite PROPERTY C_COMPILER_LAUNCHER ccache)");
  commit();
  set_cost("2000");
  here({"compare", "main"}, 3, {"CCACHE_DIR=" + (folder() / "own").string(), "CC=ccache gcc"});
  EXPECT_THAT(execute({"ccache", "--print-stats", "--dir", "own"}).out,
              HasSubstr("\ncache_miss\t0"));
}

TEST_F(Compilers, WithoutCcacheOneLineSaysSo) {
  add_make_project();
  commit();
  set_cost("2000");
  create_directory(folder() / "bin");
  execute({"sh", "-c", "for name in sh git make cc as ld; do ln -s $(command -v $name) bin; done"});
  auto const lines =
      lines_of(here({"compare", "main"}, 3, {"PATH=" + (folder() / "bin").string()}).err);
  EXPECT_THAT(lines, testing::Contains(HasSubstr("ccache is not installed")).Times(1));
}

TEST_F(Compilers, AnInstalledCopyBesideTheSdkIsOutOfSight) {
  auto const prefix = folder() / "prefix";
  write("prefix/include/price.h", "#define COST 9000\n");
  create_directory(prefix / "bin");
  copy(program(), prefix / "bin");
  auto const own = program().parent_path().parent_path();
  create_directory_symlink(own / "include/benchdock", prefix / "include/benchdock");
  create_directory_symlink(own / "lib", prefix / "lib");
  add_source();
  edit("cost.h", "#include <price.h>\n");
  edit("include/price.h", "#define COST 1000\n");
  edit("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(suite C)
add_library(suite MODULE suite.c)
target_include_directories(suite SYSTEM PRIVATE include))");
  commit();
  edit("include/price.h", "#define COST 2000\n");
  auto const compare = Words{"env"} + environment() + Words{"CPPFLAGS=-isystem include"} +
                       Words{prefix / "bin/benchdock", "compare", "main", "--time", "10ms"};
  EXPECT_THAT(execute(compare, 3).out, HasSubstr("2.00x slower"));
  EXPECT_THAT(execute(compare + Words{"--plugin", "suite.c"}, 3).out, HasSubstr("2.00x slower"));
}

}  // namespace
