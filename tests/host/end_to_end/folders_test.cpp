// Sides that are folders: which plugins are found in them, and whose libraries those load.
#include "priced.hpp"

namespace {

class Folders : public PricedTest {
 protected:
  /// Builds `build` as CMake does, copies it to `old`, and rebuilds it with a slower library.
  void copy_and_rebuild(std::string const& file, Words const& link) const {
    library("build/core/libcore.so", 1000);
    plugin("build/" + file, "cost()", "priced", Words{"-Lbuild/core", "-lcore"} + link);
    execute({"cp", "-a", "build", "old"});
    library("build/core/libcore.so", 10000);
  }

  std::string rpath() const { return "-Wl,-rpath," + (folder() / "build/core").string(); }
};

TEST_F(Folders, APluginIsFoundAtAnyDepthAndThroughLinksThatGoInCircles) {
  for (std::string const side : {"a", "b"}) {
    plugin(side + "/top.so", "1000", "top");
    plugin(side + "/one/two/sub.so", side == "a" ? "1000" : "10000", "sub");
    create_directory_symlink(folder(), folder() / side / "one/up");
    create_directory_symlink(folder() / side / "one", folder() / side / "one/two/again");
  }
  EXPECT_THAT(compare({"a", "b"}, 3).out, HasSubstr("1 slower, 1 unchanged;"));
}

TEST_F(Folders, ASideInsideAnotherIsNoPartOfIt) {
  plugin("build/old/bench/p.so", "1000");
  plugin("build/x/y/bench/p.so", "10000");
  compare({"build/old", "build"}, 3);
}

TEST_F(Folders, TwoBuildsOfOnePluginAreRefusedUnlessOneIsAtTheTop) {
  plugin("a/p.so", "1000");
  plugin("b/debug/p.so", "1000");
  plugin("b/release/p.so", "10000");
  EXPECT_THAT(compare({"a", "b"}, 2).err, HasSubstr("different builds of the plugin priced"));
  plugin("b/p.so", "10000");
  EXPECT_THAT(compare({"a", "b"}, 3).err, HasSubstr("the first is used"));
}

TEST_F(Folders, APluginThatCannotBeReadFailsOnEitherSide) {
  for (std::string const side : {"a", "b"}) {
    plugin(side + "/top.so", "1000", "top");
    write(side + "/libscript.so", "INPUT(libm.so.6)");
  }
  compare({"a", "b"}, 0);
  plugin("b/sub/libsub.so", "1000", "sub");
  for (auto const& bytes :
       {std::string(), std::string("text"), read("b/sub/libsub.so").substr(0, 300)}) {
    write("a/sub/libsub.so", bytes);
    EXPECT_THAT(compare({"a", "b"}, 2).err, HasSubstr("a/sub/libsub.so"));
    compare({"b", "a"}, 2);
  }
  remove(folder() / "a/sub/libsub.so");
  write("b/new.so", "");
  EXPECT_THAT(compare({"a", "b"}, 2).err, HasSubstr("the file is empty"));
}

TEST_F(Folders, ACopiedBuildTreeLoadsItsOwnLibraries) {
  copy_and_rebuild("bench/top.so", {rpath()});
  EXPECT_THAT(compare({"old", "build"}, 3).out, HasSubstr("10.0x slower"));
  compare({"old/bench", "build/bench"}, 3);
  compare({"old/bench/top.so", "build/bench/top.so"}, 3);
}

TEST_F(Folders, ALibraryThatNoPathLeadsToIsFoundOnEachSide) {
  copy_and_rebuild("top.so", {});
  benchdock({"compare", "old", "build", "--time", "10ms"}, 3,
            {"LD_LIBRARY_PATH=" + (folder() / "build/core").string()});
}

TEST_F(Folders, AnRpathThatCannotBeOverriddenIsRefused) {
  copy_and_rebuild("top.so", {rpath(), "-Wl,--disable-new-dtags"});
  EXPECT_THAT(compare({"old", "build"}, 2).err, HasSubstr("has its own copy"));
}

TEST_F(Folders, ALibraryThatTheSidesShareIsWarnedOf) {
  copy_and_rebuild("top.so", {rpath()});
  plugin("other.so", "cost()+0.0*cost()", "priced", {"-Lbuild/core", "-lcore", rpath()});
  EXPECT_THAT(compare({"other.so", "build/top.so"}, 0).err,
              HasSubstr("a change in it cannot show"));
}

TEST_F(Folders, AFileThatIsASideIsNoPartOfTheFolderAroundIt) {
  plugin("build/old.so", "1000");
  plugin("build/bench/p.so", "10000");
  compare({"build/old.so", "build"}, 3);
}

TEST_F(Folders, APluginThatOnlyImplementsAnOpIsNotLeftOutByAFilter) {
  for (std::string const side : {"a", "b"}) {
    create_directory(folder() / side);
    for (char const* const name : {"doubling", "adding"}) copy(test_plugin(name), folder() / side);
  }
  EXPECT_THAT(compare({"a", "b", "--filter", "doubling/time", "--dry-run"}, 0).out,
              HasSubstr("impl:by_adding"));
}

TEST_F(Folders, OpeningTheOtherSidesLibraryByItsWholePathIsAnError) {
  write("open.c",
        "#include <dlfcn.h>\ndouble opened(void) { return ((double (*)(void))dlsym(dlopen(\"" +
            (folder() / "build/libcore.so").string() + "\", RTLD_NOW), \"cost\"))(); }");
  library("build/libcore.so", 1000);
  plugin("build/p.so", "({ double opened(void); opened(); })", "priced", {"open.c"});
  execute({"cp", "-a", "build", "old"});
  library("build/libcore.so", 10000);
  EXPECT_THAT(compare({"old", "build"}, 1).out, HasSubstr("in place of its own"));
}

TEST_F(Folders, APluginThatIsOnlyALinkToTheOtherSidesIsWarnedOf) {
  plugin("a/top.so", "1000", "top");
  plugin("b/top.so", "1001", "top");
  plugin("b/p.so", "1000");
  create_symlink(folder() / "b/p.so", folder() / "a/p.so");
  EXPECT_THAT(compare({"a", "b"}, 0).err, HasSubstr("p.so, so a change in it cannot show"));
}

}  // namespace
