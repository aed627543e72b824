// The manual is run: a block whose first line names a file is saved, and commands are executed.
#include "docs/page.hpp"

namespace {

using manual::block_with;

class Manual : public product::ProductTest {
 protected:
  /// Returns what the commands printed.
  std::string follow(std::string const& page) const {
    std::string printed;
    for (auto const& [language, text] : manual::read_page(page).blocks) {
      std::smatch file;
      if (std::regex_search(text, file, std::regex("^(//|#) (\\w+\\.\\w+)\n"))) {
        write(file[2], text);
      } else if (language == "sh" || text.starts_with("benchdock ")) {
        printed += shell(text);
      }
    }
    return printed;
  }

  /// In the commands, $1 is the top of the checkout.
  std::string shell(std::string const& commands) const {
    std::string const setup =
        "export PATH=$0:$PATH CPATH=$1/sdk/include XDG_CACHE_HOME=$PWD/.cache "
        "GIT_CONFIG_GLOBAL=/dev/null\n"
        "export GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.com}\n";
    return execute({"bash", "-ec", setup + commands, bin, product::source_folder()}).out;
  }

  /// From here on, `benchdock` and `build/bin/benchdock` give the commands that measure these flags
  /// too.
  void add_flags(std::string const& flags) {
    auto const script = write("build/bin/benchdock",
                              "#!/bin/sh\ncase $1 in run | compare | tune) set -- \"$@\" " + flags +
                                  " ;; esac\nexec '" + product::program().string() + "' \"$@\"\n");
    permissions(script, std::filesystem::perms::owner_all);
    bin = script.parent_path();
  }

  void shorten(std::string const& flags = "") { add_flags("--time 10ms --processes 2 " + flags); }

  void save_tensor(std::string const& file, std::string const& values) const {
    benchdock({"call", "control_flow.identity", "x=" + values, "--out", file});
  }

  product::Path bin = product::program().parent_path();
};

using testing::HasSubstr;

TEST_F(Manual, TheFirstPluginAndItsManifestWork) {
  shorten();
  EXPECT_THAT(follow("docs/guides/first-plugin.md"), HasSubstr("against binary"));
  EXPECT_THAT(read("report.html"), HasSubstr("size:65536"));
}
TEST_F(Manual, TheGateOnMemoryWorks) {
  write(".gitignore", ".cache\n.stream*\n");
  shorten();
  EXPECT_THAT(follow("docs/guides/memory.md"),
              testing::AllOf(testing::ContainsRegex("peak_memory [^\n]* worse"),
                             testing::ContainsRegex("allocations +1 +11 "),
                             testing::ContainsRegex("exit code 3.*exit code 3")));
}
TEST_F(Manual, TheWayFromASlowerBranchToItsCommitWorks) {
  write(".gitignore", ".cache\n.stream*\n");
  EXPECT_THAT(follow("docs/guides/compare-a-branch.md"), HasSubstr("exit code 3"));
  EXPECT_THAT(read("steps.html"), HasSubstr(" Simplify the search"));
}
TEST_F(Manual, TheSdkReferenceWorks) {
  EXPECT_THAT(follow("docs/reference/sdk.md"), HasSubstr("{\"total\": 3.5}"));
}
TEST_F(Manual, TheCommandsWork) {
  EXPECT_THAT(follow("docs/reference/command-line.md"), HasSubstr("{\"sum\": [["));
}
TEST_F(Manual, TheManifestWorks) {
  EXPECT_THAT(follow("docs/reference/manifests.md"), HasSubstr("size:8192"));
}
TEST_F(Manual, TheWayFromOneFileToAnInstalledSuiteWorks) {
  ::setenv("CMAKE_PREFIX_PATH", product::build_folder().c_str(), 1);
  shorten();
  EXPECT_THAT(follow("docs/guides/suite.md"),
              testing::ContainsRegex("words:sets .*words/count .*short.txt"));
}
TEST_F(Manual, TheWayFromAKernelToAnExportedHeaderWorks) {
  add_flags("--time 50ms --processes 2");
  shell("cp -r $1/examples .");
  EXPECT_THAT(follow("docs/guides/tuning.md"),
              testing::AllOf(HasSubstr("winners of matmul/product"), HasSubstr("% of arithmetic"),
                             testing::ContainsRegex("blocked.MR=.* gives 240")));
}
TEST_F(Manual, TheTimingOfCommandsWorks) {
  EXPECT_THAT(follow("docs/guides/timing-commands.md"), HasSubstr("peak memory"));
}
TEST_F(Manual, TheWayFromAProgramsOutputToAVerdictWorks) {
  write(".gitignore", ".cache\n.stream*\n");
  EXPECT_THAT(follow("docs/guides/printed-figures.md"),
              testing::AllOf(testing::ContainsRegex("bench/compress/level:1 .* 1.25x slower"),
                             HasSubstr("exit code 3")));
}
TEST_F(Manual, TheAcceptanceOfAChangeWorks) {
  write(".gitignore", ".cache\n.stream*\n");
  EXPECT_THAT(
      follow("docs/guides/accept-a-slowdown.md"),
      testing::ContainsRegex("Benchdock-Accept: bench/parse 1.6.*exit code 3.*1 change accepted"));
}
TEST_F(Manual, TheHistoryAndItsJobOnMainWork) {
  EXPECT_THAT(follow("docs/guides/history.md"),
              testing::ContainsRegex("1.30x slower.* Validate the input"));
  // The first job has no branch to start from. A second one pushes while the third is measuring.
  auto const page = shell(R"(git clone -q --bare . remote.git
    for job in 1 2 3; do git clone -q remote.git $job; done
    (cd 1; bash ../history.sh) >/dev/null
    for job in 2 3; do (cd $job; sed -i s/250/${job}00/ bench; git commit -qam "Job $job"); done
    cat > 3/.git/hooks/pre-push <<EOF
#!/bin/sh
mkdir '$PWD/raced' || exit 0
cd '$PWD/2'; env -u GIT_DIR -u GIT_WORK_TREE bash ../history.sh
EOF
    chmod +x 3/.git/hooks/pre-push
    (cd 3; bash ../history.sh) >/dev/null
    git -C remote.git ls-tree --name-only perf-history links/
    git -C remote.git show perf-history:index.html | grep -o '[0-9]* steps in [0-9]* commits')");
  EXPECT_THAT(page, HasSubstr("2 steps in 3 commits"));
  EXPECT_EQ(std::ranges::count(page, '\n'), 8) << page;
}
TEST_F(Manual, TheWayFromAReferenceToALeaderboardWorks) {
  add_flags("--time 100ms --processes 3 --layouts 1 --threshold 50%");
  EXPECT_THAT(follow("docs/guides/candidates.md"),
              testing::AllOf(testing::ContainsRegex("1 +eight_sums|2 +eight_sums"),
                             testing::ContainsRegex("- +remembers +wrong at")));
}
TEST_F(Manual, TheMetricsWork) {
  EXPECT_THAT(follow("docs/reference/metrics.md"),
              testing::ContainsRegex("wide +2 .* 63.3 +158 B +yes"));
}
TEST_F(Manual, ThePluginInCWorks) {
  EXPECT_THAT(follow("docs/reference/abi.md"), HasSubstr("1 ok"));
}

TEST_F(Manual, TheLinkWithLayoutsWorks) {
  EXPECT_THAT(shell("PREFIX=$1/sdk; cp \"$1/examples/sorting.cpp\" .\n" +
                    block_with("docs/reference/layouts.md", "benchdock link") +
                    "benchdock run --plugin sorting.so --set size=10 --time 10ms --processes 16 "
                    "--format json"),
              HasSubstr("\"layouts\":16"));
}

TEST_F(Manual, TheReadmesSessionWorks) {
  shorten();
  for (std::string const file : {"sums.cpp", "sums.yaml"})
    write(file, block_with("README.md", " " + file + "\n"));
  std::string printed;
  for (auto const& line :
       manual::find_all(block_with("README.md", "$ build/bin/benchdock run"), "\\$ (.*)"))
    printed += shell(line);
  EXPECT_THAT(printed, HasSubstr("2 ok"));
}

TEST_F(Manual, TheCommandsForLargeSuitesWork) {
  shorten();
  EXPECT_THAT(follow("docs/reference/large-suites.md"), HasSubstr("truncated_normal/two_sd"));
}

TEST_F(Manual, TheReportsWork) {
  shorten();
  follow("docs/reference/reports.md");
  EXPECT_THAT(read("report.html"), HasSubstr("truncated_normal/two_sd"));
}

TEST_F(Manual, TheCallWithStreamsWorks) {
  write("shown.cpp", R"(#include <benchdock/plugin.hpp>
      #include <benchdock/stream.hpp>
      static void shown(benchdock::State& state) {)" +
                         block_with("docs/reference/streams.md", "OpCall") +
                         R"(state.measure([] {}); }
      BENCHDOCK_PLUGIN("shown", "1", plugin) { plugin.add_case("call", "", shown); })");
  EXPECT_THAT(
      shell(
          "c++ -std=c++17 -shared -fPIC shown.cpp -o shown.so; benchdock check --plugin shown.so"),
      HasSubstr("1 ok"));
}

// Any plugin will do here. tests/sdk/outside builds real ones with the bridge, which is slow.
TEST_F(Manual, TheCommandsForGoogleBenchmarkWork) {
  shorten("--set size=100 --fail-on failed");
  for (std::string const place : {"build", "before", "after"})
    write(place + "/suite.so", product::read_text(product::test_plugin("sorting")));
  EXPECT_THAT(shell(block_with("docs/reference/google-benchmark.md", "suite.so")),
              HasSubstr("against quick"));
}

#ifdef BENCHDOCK_INSTALLS
TEST_F(Manual, ANewProjectBuildsWithCMakeAndWithout) {
  execute({"cmake", "--install", bin.parent_path(), "--prefix", folder() / "prefix"});
  bin = folder() / "prefix/bin";  // CMake also looks for packages beside the PATH.
  EXPECT_THAT(shell(block_with("docs/reference/installing.md", "benchdock new")),
              testing::AllOf(HasSubstr("against linear"), HasSubstr("100% tests passed")));
  if (!works({"pkg-config", "--version"})) GTEST_SKIP() << "needs pkg-config";
  shell("unset CPATH; export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig; cd my_plugin\n" +
        block_with("docs/reference/installing.md", "pkg-config") +
        "benchdock validate my_plugin.so");
}
#endif

TEST_F(Manual, TheShardsMerge) {
  shorten("--filter accumulate_n/add_n --set size=128");
  EXPECT_THAT(shell(block_with("docs/reference/clusters.md", "--shard 1/2")),
              HasSubstr("inputs:300"));
}

TEST_F(Manual, TheStepsOfTheCiMatrixWork) {
  shorten();
  write("benchmarks.yaml", "benchmarks: [{case: accumulate_n/add_n, params: {size: 128}}]\n");
  auto const steps =
      manual::find_all(block_with("docs/reference/clusters.md", "jobs:"), "- run: (.*)");
  ASSERT_EQ(steps.size(), 3);
  for (char const* const shard : {"1", "2", "3", "4"})
    shell(std::regex_replace(steps[0], std::regex(R"(\$\{\{ matrix.shard \}\})"), shard));
  shell("GITHUB_STEP_SUMMARY=summary.md\n" + steps[1] + "\n" + steps[2]);
  EXPECT_THAT(read("summary.md"), HasSubstr("inputs:300"));
}

// tests/host/end_to_end/cluster submits real jobs.
TEST_F(Manual, TheSlurmCommandAndManifestAreAccepted) {
  add_flags("--dry-run");
  write("sweep.yaml", block_with("docs/reference/clusters.md", "slurm: {"));
  // With this PATH, no job could reach a real cluster.
  EXPECT_THAT(shell("PATH=$0\n" + block_with("docs/reference/clusters.md", "--slurm 16")),
              HasSubstr("truncated_normal/two_sd"));
}

TEST_F(Manual, AccumulateNsCallWorks) {
  EXPECT_THAT(follow("docs/plugins/accumulate_n.md"), HasSubstr("{\"sum\": [9, 12]}"));
}

TEST_F(Manual, TruncatedNormalsCallWorks) {
  EXPECT_THAT(follow("docs/plugins/truncated_normal.md"), HasSubstr("{\"samples\": [["));
}

TEST_F(Manual, ControlFlowsCallWorks) {
  save_tensor("x.npy", "[1, 2, 3]");
  EXPECT_THAT(follow("docs/plugins/control_flow.md"), HasSubstr("[1, 4, 9]"));
}

TEST_F(Manual, ResamplingsCallsWork) {
  save_tensor("labels.npy", "[0, 0, 0, 1, 1, 2]");
  save_tensor("features.npy", "[0.5, 1.5, 2.5, 3.5, 4.5, 5.5]");
  follow("docs/plugins/resampling.md");
  for (char const* const file : {"c.npy", "e.npy", "f.npy"}) EXPECT_TRUE(exists(file)) << file;
}

TEST_F(Manual, TheCompressionExampleWorks) {
  if (!std::filesystem::exists("/usr/include/zstd.h") ||
      !std::filesystem::exists("/usr/include/zlib.h")) {
    GTEST_SKIP() << "zlib1g-dev or libzstd-dev is not installed";
  }
  EXPECT_THAT(
      shell("c++ -std=c++17 -shared -fPIC \"$1/examples/compression.cpp\" -lz -lzstd -o "
            "c.so; benchdock run \"$1/examples/compression.yaml\" --plugin c.so --time 10ms"),
      testing::AllOf(HasSubstr("8 ok"), HasSubstr("front")));
}

}  // namespace
