// Fixtures, data files, tags, and sources with flags of their own.
#include "repository.hpp"

namespace {

class Suites : public ProductTest {
 protected:
  Finished cached(Words const& arguments, int code = 0) const {
    return benchdock(arguments, code, {"XDG_CACHE_HOME=" + (folder() / "cache").string()});
  }

  static double time_of(Json const& results, std::string const& id) {
    return result_of(results, id)["time_ns"]["estimate"];
  }
};

TEST_F(Suites, AFixtureIsMadeOnceForAllWorkersAndLanes) {
  auto const results = measure(running("stored/sum") + Words{"--jobs=2"});
  EXPECT_EQ(results["results"].size(), 9);
  EXPECT_EQ(read("made"), "numbers\n");
#ifndef BENCHDOCK_SANITIZED
  // The worker that made it had two copies for a moment.
  for (auto const& result : results["results"])
    EXPECT_NEAR(result["peak_memory_bytes"].get<double>(), 40e6, 16e6);
#endif
}

TEST_F(Suites, AFixtureThatWasCutShortIsMadeAgain) {
  auto const results = measure(running("stored/cut_short"), 1);
  EXPECT_EQ(result_of(results, "stored/cut_short/part:1")["status"], "crashed");
  EXPECT_EQ(result_of(results, "stored/cut_short/part:2")["status"], "ok");
}

TEST_F(Suites, AFixtureFollowsItsSeedAndTheFilesOfEachRun) {
  write("m.yaml", "benchmarks: [{case: stored/seeded, settings: {seed: 1}}, stored/seeded]");
  EXPECT_EQ(measure({"run", "m.yaml", "--plugin", test_plugin("stored")})["results"].size(), 2);
  for (int const cost : {1000, 3000}) {
    write("data/a.txt", std::to_string(cost));
    EXPECT_DOUBLE_EQ(
        time_of(measure(running("stored/from_file")), "stored/from_file/file:data%2Fa.txt"), cost);
  }
}

TEST_F(Suites, MisusesOfFixturesAndDataAreErrors) {
  EXPECT_THAT(benchdock(running("stored/inside"), 1).out, HasSubstr("not in the timed body"));
  EXPECT_THAT(benchdock(running("stored/no_data"), 1).out, HasSubstr("the plugin has no data"));
}

TEST_F(Suites, ACaseOverTypesMayNameItsType) {
  EXPECT_DOUBLE_EQ(time_of(measure(running("stored/sizes")), "stored/sizes/type:float64"), 8000);
}

TEST_F(Suites, DeclaredPathsAndGlobsStartFromTheManifest) {
  write("suite/data/a.txt", "1000");
  write("suite/data/b c.txt", "2000");
  write(
      "suite/m.yaml",
      "benchmarks: [stored/from_file, {case: stored/from_file, params: {file: {glob: data/b*}}}]");
  auto const results = measure({"run", "suite/m.yaml", "--plugin", test_plugin("stored")});
  EXPECT_DOUBLE_EQ(time_of(results, "stored/from_file/file:data%2Fa.txt"), 1000);
  EXPECT_DOUBLE_EQ(time_of(results, "stored/from_file/file:b%20c.txt"), 2000);
}

TEST_F(Suites, CommandsAndPrintingProgramsTakeGlobsToo) {
  write("suite/data/a.txt", "took 1000 ns\n");
  write("suite/m.yaml",
        R"(commands: [{command: 'cat {file}', params: &files {file: {glob: data/*}}}]
programs: [{path: /bin/cat, arguments: ['{file}'], params: *files,
            figures: {match: '(?P<case>took) (?P<value>\d+) (?P<unit>ns)'}}])");
  auto const results = measure({"run", "suite/m.yaml", "--processes=2"});
  EXPECT_EQ(result_of(results, "exec/cat/file:a.txt")["status"], "ok");
  EXPECT_DOUBLE_EQ(time_of(results, "cat/took/file:a.txt"), 1000);
}

TEST_F(Suites, TagsLoadOnlyThePluginsOfTheirEntries) {
  write("m.yaml", "plugins: [" + test_plugin("stored") + ", " + test_plugin("flawed") + R"(]
benchmarks: [{case: stored/s*, tags: pr}, {case: flawed/*, tags: nightly}])");
  Words const broken{"FLAW=crash"};
  EXPECT_THAT(
      lines_of(benchdock({"run", "m.yaml", "--dry-run", "--tag=pr", "--exclude-tag=big"}, 0, broken)
                   .out),
      ElementsAre("stored/seeded", "stored/sizes/type:float32", "stored/sizes/type:float64"));
  benchdock({"run", "m.yaml", "--dry-run", "--tag=nightly"}, 2, broken);
  EXPECT_THAT(benchdock({"run", "m.yaml", "--dry-run", "--tag=nighty"}, 2).err,
              HasSubstr("did you mean \"nightly\"?"));
  EXPECT_THAT(benchdock({"describe", "stored/sum", "--plugin", test_plugin("stored")}).out,
              HasSubstr("tags: big"));
}

TEST_F(Suites, OpenMPsVariablesDoNotPinARunThatHasAConstraint) {
  write("m.yaml",
        "benchmarks: {case: exec/*, where: n == 1}\n"
        "commands: {command: 'grep Cpus_allowed_list /proc/self/status -m{n}', params: {n: [1, "
        "2]}, output: cpus}");
  benchdock({"check", "m.yaml"}, 0, {"OMP_PROC_BIND=true"});
  EXPECT_EQ(read("cpus"), execute({"grep", "Cpus_allowed_list", "/proc/self/status"}).out);
}

TEST_F(Suites, AManifestIsFoundThroughItsPluginWithoutLoadingIt) {
  create_directory(folder() / "plugins");
  copy_file(Path(test_plugin("flawed")), folder() / "plugins/flawed.so");
  copy_file(Path(test_plugin("stored")), folder() / "plugins/stored.so");
  write("plugins/flawed.suite", "manifest files/all.yaml\n");
  write("plugins/files/all.yaml", "# All of it.\nbenchmarks: {case: flawed/*, tags: slow}");
  write("plugins/stored.suite", "manifest files/smoke.yaml\ndata files\n");
  write("plugins/files/smoke.yaml", "plugins: [./build/stored.so]\nbenchmarks: stored/no_data");
  Words const variables{"FLAW=crash", "BENCHDOCK_PLUGIN_PATH=plugins"};
  EXPECT_THAT(benchdock({"list", "manifests"}, 0, variables).out,
              testing::ContainsRegex("flawed:all +All of it. .slow."));
  write("m.yaml", "include: stored:smoke");
  for (char const* const word : {"stored:smoke", "plugins/stored.so:smoke", "m.yaml"})
    EXPECT_THAT(benchdock({"check", word}, 0, variables).out, HasSubstr("plugins/files")) << word;
  EXPECT_THAT(benchdock({"run", "stored:smok"}, 2, variables).err,
              HasSubstr("did you mean \"smoke\"?"));
}

TEST_F(Suites, AnEditedSourceUsesThePrecompiledHeaderAndLinksOnce) {
  auto const edit = [&](std::string const& opening, std::string const& name) {
    write("x.cpp", opening + R"(#include <benchdock/cases.hpp>
BENCHDOCK_PLUGIN("x", "1", plugin) { plugin.add_case(")" +
                       name + R"(", "", [](auto& state) { state.measure([] {}); }); })");
    return cached({"check", "--plugin=x.cpp"});
  };
  EXPECT_THAT(edit("// One.\n#include <map>\n", "a").err,
              HasSubstr("precompiling <benchdock/cases.hpp>"));
  auto const again = edit("", "b");
  EXPECT_THAT(again.err, Not(HasSubstr("precompiling")));
  EXPECT_THAT(again.out, HasSubstr("x/b"));
  for (auto const& entry : std::filesystem::recursive_directory_iterator(folder() / "cache"))
    EXPECT_NE(entry.path().filename(), "bundle") << "the layouts were linked";
}

TEST_F(Suites, AMacroBeforeTheSdkStillAffectsTheStandardHeaders) {
  write("x.cpp", R"(#define _GLIBCXX_USE_CXX11_ABI 0
#include <benchdock/cases.hpp>
static_assert(sizeof(std::string) == sizeof(void*));
BENCHDOCK_PLUGIN("x", "1", plugin) { plugin.add_case("a", "", [](auto& state) { state.measure([] {}); }); })");
  cached({"check", "--plugin=x.cpp"});
}

class SuitesInGit : public RepositoryTest {};

TEST_F(SuitesInGit, ASourceHasItsOwnFlagsAndLibrariesInEachRevision) {
  edit("bench/include/cost.h", "#define COST (1000 * factor())\nint factor(void);\n");
  edit("bench/suite.c",
       "#include <cost.h>\n" + read_text(source_folder() / "tests/host/fixtures/priced.c"));
  write("libs/factor.c", "int factor(void) { return 2; }");
  execute({"cc", "-shared", "-fPIC", "libs/factor.c", "-o", "libs/libfactor.so"});
  edit("bench/m.yaml", "plugins: [{source: suite.c, flags: \"-Iinclude '-L" +
                           (folder() / "libs").string() + "'\", libraries: [factor]}]");
  commit();
  auto const run = results_of({"run", "bench/m.yaml"});
  EXPECT_DOUBLE_EQ(run["results"][0]["time_ns"]["estimate"], 2000);
  EXPECT_THAT(run["context"]["plugins"][0]["flags"].get<Words>(),
              testing::IsSupersetOf({"-O3", "-Iinclude"}));
  edit("bench/include/cost.h", "#define COST (1500 * factor())\nint factor(void);\n");
  EXPECT_NEAR(ratio_of({"HEAD", "--manifest=bench/m.yaml"}), 1.5, 1e-9);
}

TEST_F(SuitesInGit, AChangeReachesEveryInstanceThroughAFixtureAndNoOther) {
  edit("x.cpp", R"(#include <benchdock/cases.hpp>
#include <fstream>
BENCHDOCK_PLUGIN("x", "1", plugin) {
  for (std::string const name : {"a", "b"}) {
    plugin.add_case(name, "", [=](benchdock::State& state) {
      auto const costs = state.fixture(name, [&] {
        std::vector<double> read(1);
        std::ifstream(state.data_dir() + "/" + name) >> read[0];
        return read;
      });
      state.measure_manual([&] { return std::chrono::duration<double, std::nano>(costs[0]); });
    }).param("n", {1, 2, 3});
  }
})");
  edit("data/a", "1000");
  edit("data/b", "1000");
  commit();
  edit("data/b", "2000");
  Words verdicts;
  auto const results = results_of({"compare", "HEAD", "--plugin=x.cpp"}, 3);
  for (auto const& comparison : results["comparisons"]) verdicts.push_back(comparison["verdict"]);
  EXPECT_THAT(verdicts,
              ElementsAre("unchanged", "unchanged", "unchanged", "slower", "slower", "slower"));
}

}  // namespace
