// Only what a change reaches is measured. tests/host/reach has the routes by which it can do so.
#include <sys/prctl.h>
#include <sys/wait.h>

#include "host/end_to_end/repository.hpp"

namespace {

class Reach : public RepositoryTest {
 protected:
  /// The plugin has the cases `parse` and `print`, whose times are what those functions return.
  static std::string suite(int parse, int print = 1000, int unused = 1) {
    return R"(#include <benchdock/abi.h>
BENCHDOCK_PLUGIN_NOTE("suite", "1");
static bd_host const* host;
int volatile zero;
int inlined(void) { return zero + )" +
           std::to_string(parse) + R"(; }
__attribute__((noipa)) int parse(void) { return inlined(); }
__attribute__((noipa)) int print(void) { return )" +
           std::to_string(print) + R"(; }
int unused(void) { return )" +
           std::to_string(unused) + R"(; }
static bd_status run(void* user, bd_state* state) {
  double const each = ((int (*)(void))user)();
  if (each < 0) return host->fail(BD_WRONG, "it is wrong");
  for (int64_t count; (count = host->next_slice(state)) != 0;)
    host->report_time(state, BD_CLOCK_MANUAL, each * count, count);
  return BD_OK;
}
bd_status benchdock_plugin_entry(bd_host const* table, bd_plugin* plugin) {
  host = table;
  host->add_case(plugin, &(bd_case){.size = sizeof(bd_case), .name = "parse", .run = run, .user = parse});
  return host->add_case(plugin, &(bd_case){.size = sizeof(bd_case), .name = "print", .run = run, .user = print});
})";
  }

  std::string commit_suite(int parse, int print = 1000, int unused = 1) const {
    edit("suite.c", suite(parse, print, unused));
    edit("benchdock.yaml", "plugins: [suite.c]\n");
    return commit();
  }

  static Words verdicts(Json const& results) {
    Words all;
    for (auto const& comparison : results["comparisons"]) all.push_back(comparison["verdict"]);
    return all;
  }

  std::size_t linked_layouts() const {
    return std::ranges::count_if(
        std::filesystem::recursive_directory_iterator(folder() / "the cache"),
        [](auto const& entry) { return entry.path().filename() == "bundle0"; });
  }

  /// Commits a project whose command is a script that runs `line`, and then makes its tool slower.
  void add_tool(std::string const& line) const {
    edit("tool.c", "int main(void) {}");
    edit("data", "old");
    edit("run.sh", line);
    edit("benchdock.yaml", "build: {command: cc tool.c -o tool}\ncommands: [sh run.sh]\n");
    commit();
    edit("tool.c", "int main(void) { for (int volatile i = 0; i < 99; ++i) {} }");
    edit("data", "new");
  }

  Json const parse_entry = {{"function", "parse"}, {"object", "suite.so"}};
  Json const unused_entry = {{"function", "unused"}, {"object", "suite.so"}};
};

TEST_F(Reach, OnlyWhatAChangeReachesIsMeasuredAndTheRestOfItIsNamed) {
  commit_suite(1000);
  commit_suite(2000, 1000, 2);
  auto const results = results_of({"compare", "HEAD~1", "--out", "../out.json"}, 3);
  EXPECT_THAT(verdicts(results), ElementsAre("slower", "unchanged"));
  EXPECT_EQ(results["comparisons"][0]["reached_by"], Json::array({parse_entry}));
  EXPECT_EQ(results["not_benchmarked"], Json::array({unused_entry}));
  EXPECT_GE(result_of(results, "suite/parse", "HEAD~1")["layouts"], 8);
  auto const& spared = result_of(results, "suite/print", "working tree");
  EXPECT_EQ(spared["status"], "ok");
  EXPECT_FALSE(spared.contains("time_ns"));
  for (char const* const format : {"table", "markdown", "html"}) {
    auto const report = benchdock({"report", "out.json", "--format", format}).out;
    EXPECT_THAT(report,
                AllOf(HasSubstr("1 instance unchanged"), HasSubstr("reached by parse"),
                      HasSubstr("run by no benchmark: unused"), HasSubstr("ratios 1.41x [1.41, "),
                      HasSubstr("no benchmark ran 1 changed")));
    EXPECT_EQ(report.find("suite/print") != std::string::npos, format == std::string("html"));
  }
  EXPECT_THAT(benchdock({"report", "out.json", "--format", "csv"}).out, HasSubstr(",unchanged,"));
  EXPECT_THAT(benchdock({"report", "out.json", "--format", "junit"}).out,
              AllOf(HasSubstr(": unchanged"), HasSubstr("run by no benchmark: unused")));

  auto const all = results_of({"compare", "HEAD~1", "--measure", "all"}, 3);
  EXPECT_THAT(verdicts(all), ElementsAre("slower", "same"));
  EXPECT_FALSE(all.contains("not_benchmarked"));
  EXPECT_THAT(here({"compare", "HEAD~1", "--measure", "some"}, 2).err, HasSubstr("changed or all"));
}

TEST_F(Reach, ACommitThatChangesNoCodePassesWithoutLayouts) {
  commit_suite(1000);
  edit("README.md", "Hello");
  EXPECT_THAT(here({"compare", "HEAD"}, 0).out, testing::EndsWith("\n2 unchanged\n"));
  EXPECT_EQ(linked_layouts(), 0);
  EXPECT_THAT(here({"compare", "HEAD", "--measure", "all"}, 0).err, Not(HasSubstr("building")));
  EXPECT_EQ(linked_layouts(), 2);
  EXPECT_THAT(here({"compare", "HEAD", "--measure", "all"}, 0).err, Not(HasSubstr("building")));
}

// The first process of a container seldom reaps orphans, so each would keep its id for good.
TEST_F(Reach, NoTracerIsLeftAsAnOrphan) {
  commit_suite(1000);
  edit("README.md", "Hello");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  // LeakSanitizer starts a process of its own, which a tracer that is being ended would leave.
  here({"compare", "HEAD"}, 0, {"LSAN_OPTIONS=detect_leaks=0"});
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  Words orphans;
  for (siginfo_t child{}; ::waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) == 0;) {
    orphans.push_back(read_text("/proc/" + std::to_string(child.si_pid) + "/comm"));
    ::waitpid(child.si_pid, nullptr, 0);
  }
  EXPECT_THAT(orphans, Not(testing::Contains(testing::StartsWith("benchdock"))));
}

TEST_F(Reach, LayoutsAreLinkedLateEvenIfTheBuildHasRemovedItsInputs) {
  add_source();
  set_cost("cost()");
  edit("cost.c", "double more(void); double cost(void) { return more(); }");
  edit("more.c", "double more(void) { return 1000; }");
  edit("benchdock.yaml", R"(build:
  command: |
    cc -fPIC -c suite.c cost.c; ar qcsT libcost.a cost.o; cc -shared -fPIC more.c -o libmore.so
    echo '{ global: *; };' > exports
    cc -shared suite.o -L. -lcost -lmore -Wl,--version-script=exports -o suite.so
    rm *.o libcost.a exports; mkdir out; mv *.so* out)");
  commit();
  auto const results = results_of({"compare", "HEAD", "--measure=all"});
  EXPECT_GE(results["results"][0]["layouts"], 8) << results;
}

TEST_F(Reach, ChecksStillRun) {
  commit_suite(1000, -1);
  EXPECT_THAT(verdicts(results_of({"compare", "HEAD"}, 1)), ElementsAre("unchanged", "failed"));
}

TEST_F(Reach, FingerprintsTravelWithAStrippedCopy) {
  for (auto const& [name, cost] : {std::pair{"old.so", 1000}, {"new.so", 2000}}) {
    write("suite.c", suite(cost));
    benchdock({"link", "--layouts", "1", "--", "cc", "-O2", "-shared", "-fPIC",
               "-ffunction-sections", "-I", source_folder() / "sdk/include", "suite.c", "-o",
               "suite.so"});
    execute({"strip", "suite.so", "-o", name});
  }
  EXPECT_THAT(verdicts(measure({"compare", "old.so", "new.so"}, 3)),
              ElementsAre("slower", "unchanged"));
}

TEST_F(Reach, AFileThatIsNamedAfterAPluginIsItsOwn) {
  write("cost.c", R"(#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
double cost(void) {
  Dl_info own;
  char name[4096];
  double read = 0;
  dladdr(cost, &own);
  snprintf(name, sizeof name, "%s.conf", own.dli_fname);
  return fscanf(fopen(name, "r"), "%lf", &read) ? read : -1;
})");
  for (std::string const side : {"old", "new"}) {
    plugin(side + ".so", "cost()", "priced", {"cost.c"});
    write(side + ".so.conf", side == "old" ? "1000" : "2000");
  }
  EXPECT_THAT(compare({"old.so", "new.so"}, 3).out, HasSubstr("new.so.conf"));
}

TEST_F(Reach, EachOfSeveralSidesIsMeasuredOnlyWhereItIsReached) {
  auto const first = commit_suite(1000);
  auto const second = commit_suite(1000, 2000);
  commit_suite(2000, 2000);
  auto const results = results_of({"compare", first, second, "HEAD"}, 3);
  EXPECT_THAT(verdicts(results), ElementsAre("unchanged", "slower", "slower", "slower"));
  EXPECT_EQ(results["results"][1]["side"], second);
  EXPECT_FALSE(results["results"][1].contains("time_ns"));
}

TEST_F(Reach, ItWorksWithShardsResumingJobsAndABudget) {
  commit_suite(1000);
  commit_suite(2000, 3000, 2);
  for (std::string const shard : {"1", "2"}) {
    EXPECT_GT(
        results_of({"compare", "HEAD~1", "--shard", shard + "/2", "--out", "../" + shard + ".json"},
                   3)["not_benchmarked"]
            .size(),
        1);
  }
  benchdock({"merge", "1.json", "2.json", "--out", "all.json"});
  EXPECT_EQ(Json::parse(read("all.json"))["not_benchmarked"], Json::array({unused_entry}));

  commit_suite(2000, 6000, 3);
  Words const saved{"compare", "HEAD~1", "--out", "../out.json"};
  for (auto const& more : {Words{"--jobs", "2"}, Words{"--budget", "5m"}, Words{"--resume"}}) {
    auto const results = results_of(saved + more, 3);
    EXPECT_THAT(verdicts(results), ElementsAre("unchanged", "slower"));
    EXPECT_EQ(results["not_benchmarked"], Json::array({unused_entry}));
  }
  EXPECT_THAT(verdicts(results_of(saved + Words{"--resume", "--measure=all"}, 3)),
              ElementsAre("same", "slower"));
}

TEST_F(Reach, BisectMeasuresOnlyRangesThatReachAnInstanceAndNamesTheFunction) {
  auto const first = commit_suite(1000);
  commit_suite(1000, 1000, 2);
  auto const culprit = commit_suite(2000, 1000, 2);
  commit_suite(2000, 1000, 3);
  auto const results = results_of({"bisect", first, "HEAD"});
  ASSERT_EQ(results["steps"].size(), 1);
  EXPECT_EQ(results["steps"][0]["commit"], culprit);
  EXPECT_EQ(results["steps"][0]["reached_by"], Json::array({parse_entry}));
  for (auto const& probe : results["bisection"]["probes"])
    EXPECT_EQ(probe["verdict"], probe.contains("reached_by") ? "slower" : "unchanged") << probe;
}

TEST_F(Reach, ACommandIsReachedThroughTheFilesThatItUses) {
  add_tool("cat tool.c > /dev/null");
  edit("benchdock.yaml",
       "build: {command: cc tool.c -o tool, layouts: 1}\n"
       "commands: [./tool, cat data, cat run.sh]\n");
  auto const found = results_of({"compare", "HEAD", "--fail-on", "none"})["comparisons"];
  EXPECT_EQ(found[0]["reached_by"][0]["function"], "main");
  EXPECT_EQ(found[1]["reached_by"], Json::parse(R"([{"file": "data"}])"));
  EXPECT_EQ(found[2]["verdict"], "unchanged");
}

TEST_F(Reach, AProgramsBenchmarksAreToldApart) {
  auto const program = [](std::string const& count) {
    return "#include <benchmark/benchmark.h>\n"
           "template <int count> void loop(benchmark::State& state) {\n"
           "  for (auto _ : state) for (int i = 0; i < count; ++i) benchmark::DoNotOptimize(i); }\n"
           "void kept(benchmark::State& state) { loop<9>(state); }\n"
           "void edited(benchmark::State& state) { loop<" +
           count +
           ">(state); }\n"
           "BENCHMARK(kept); BENCHMARK(edited); BENCHMARK_MAIN();";
  };
  edit("benchdock.yaml", "build: {command: c++ -O1 b.cpp -lbenchmark -o b, layouts: 1}\n");
  edit("b.cpp", program("10"));
  commit();
  edit("b.cpp", program("1000"));
  auto const found = results_of({"compare", "HEAD", "--fail-on", "none"})["comparisons"];
  EXPECT_EQ(found[0]["verdict"], "unchanged");
  EXPECT_GT(found[1]["ratio"]["estimate"], 5);
}

TEST_F(Reach, AnInstalledCopyOfAChangedToolIsAnError) {
  add_tool("tool");
  write("bin/tool.c", "int main(void) {}");
  execute({"cc", "bin/tool.c", "-o", "bin/tool"});
  auto const path = "PATH=" + (folder() / "bin").string() + ":" + std::getenv("PATH");
  EXPECT_THAT(here({"compare", "HEAD"}, 1, {path}).out, HasSubstr("an installed copy of tool"));
}

TEST_F(Reach, ASystemToolThatOnlySharesItsNameIsNoCopy) {
  add_tool("sort run.sh");
  edit("benchdock.yaml", "build: {command: cc tool.c -o sort}\ncommands: [sh run.sh]\n");
  EXPECT_THAT(verdicts(results_of({"compare", "HEAD"})), ElementsAre("unchanged"));
}

TEST_F(Reach, TheWorkingTreeInPlaceOfASidesOwnFileIsAnErrorUnlessItIsNamedAsInput) {
  add_tool("cat '" + (folder() / top / "data").string() + "'");
  EXPECT_THAT(here({"compare", "HEAD"}, 1).out, HasSubstr("data from the working tree"));
  edit("benchdock.yaml",
       "commands: [{command: cat, input: '" + (folder() / top / "data").string() + "'}]");
  EXPECT_THAT(verdicts(results_of({"compare", "HEAD"})), ElementsAre("unchanged"));
}

TEST_F(Reach, AnotherSidesFolderInPlaceOfItsOwnIsAnError) {
  for (std::string const side : {"old", "new"}) {
    write(side + "/data", side);
    plugin(side + "/p.so", "({ int open(char const*, int); open(\"old/data\", 0); 1000; })");
  }
  EXPECT_THAT(compare({"old", "new"}, 1).out, HasSubstr("in place of its own"));
}

TEST_F(Reach, WhereTracingIsForbiddenAllIsMeasuredWithOneWarning) {
  write("forbid.c", R"(#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char** words) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
                               BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code});
  return execvp(words[1], words + 1);
})");
  execute({"cc", "forbid.c", "-o", "forbid"});
  plugin("p.so", "1000");
  // LeakSanitizer needs ptrace too.
  auto const results = execute(Words{"./forbid"} + command({"compare", "p.so", "p.so", "--time",
                                                            "10ms", "--format", "json"},
                                                           {"LSAN_OPTIONS=detect_leaks=0"}))
                           .json();
  EXPECT_THAT(verdicts(results), ElementsAre("same"));
  EXPECT_THAT(results["warnings"].dump(), HasSubstr("forbids ptrace"));
  EXPECT_FALSE(results.contains("not_benchmarked"));
}

TEST_F(Reach, ACauseInALibraryLeadsToTheChangedFunction) {
  auto const source = [](std::string const& first_line) {
    return "#include <benchdock/plugin.hpp>\n#include <cstring>\n"
           "static char bytes[1 << 20];\n"
           "[[gnu::noipa]] void clear(std::size_t size) { std::memset(bytes, 1, size); "
           "benchdock::keep(bytes); }\n"
           "[[gnu::noipa]] void prepare() {\n  " +
           first_line +
           "\n  benchdock::keep(bytes);\n}\n"
           "BENCHDOCK_PLUGIN(\"s\", \"1\", plugin) {\n"
           "  plugin.add_case(\"x\", \"\", [](benchdock::State& state) { state.measure(prepare); "
           "});\n}";
  };
  edit("s.cpp", source("clear(1 << 12);"));
  commit();
  edit("s.cpp", source("clear(1 << 20);"));
  auto const results = benchdock({"compare", "HEAD", "--plugin", "s.cpp", "--explain", "--time",
                                  "300ms", "--format", "json"},
                                 3, environment())
                           .json();
  auto const& cause = results["comparisons"][0]["causes"].at(0);
  EXPECT_EQ(cause["code"], "same") << cause;
  EXPECT_EQ(cause["origin"], Json({{"function", "prepare"}, {"file", "s.cpp"}, {"line", 6}}));
}

}  // namespace
