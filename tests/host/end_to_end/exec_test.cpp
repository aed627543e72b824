// Plain commands, from `exec` and from a manifest.
#include "host/end_to_end/common.hpp"

namespace {

class Exec : public ProductTest {
 protected:
  Json once(Words const& words, int code = 0) const {
    return measure(Words{"exec", "--processes", "1", "--iterations", "1"} + words, code)["results"];
  }
};

TEST_F(Exec, CommandsTakeTurnsAndAreRankedAgainstTheFirst) {
  auto const results = measure({"exec", "--shell", "echo a >> log", "echo b >> log; sleep 0.05",
                                "--name", "quick", "--name", "slow", "--iterations", "2"});
  auto const& comparison = results["comparisons"].at(0);
  EXPECT_EQ(comparison["baseline"], "exec/echo/command:quick");
  EXPECT_TRUE(comparison["ratio"]["low"].is_number());
  auto const& slow = result_of(results, "exec/echo/command:slow");
  EXPECT_GT(slow["time_ns"]["estimate"], 4e7);
  EXPECT_TRUE(slow["user_time_ns"].is_number() && slow["system_time_ns"].is_number());
  auto log = lines_of(read("log"));
  EXPECT_GE(std::unique(log.begin(), log.end()) - log.begin(), 6);
}

TEST_F(Exec, PeakMemoryIsEachCommandsOwn) {
  auto const results = once({"dd if=/dev/zero of=/dev/null bs=64M count=1", "true"});
  EXPECT_GT(results[0]["peak_memory_bytes"], 64 << 20);
  EXPECT_LT(results[1]["peak_memory_bytes"],
            results[0]["peak_memory_bytes"].get<int>() - (16 << 20));
}

TEST_F(Exec, AValueNeverBecomesSyntax) {
  std::string const value = "a  b; $(touch ran) `touch ran` \"c\" 'd' * {n} \\";
  Words const sets{"--set", "v=" + value, "--set", "n=3"};
  write("show", "printf '<%s>' \"$@\" > shown\n");
  once(Words{"sh show {v} 'x{v}' {n} {other}"} + sets);
  EXPECT_EQ(read("shown"), "<" + value + "><x" + value + "><3><{other}>");
  once(Words{"--shell", R"x(sh show {v} "{v}" '{v}' "$(printf %s {v})" "it's {v}" $(({n} + 1)))x"} +
       sets);
  auto const word = "<" + value + ">";
  EXPECT_EQ(read("shown"), word + word + word + word + "<it's " + value + "><4>");
  EXPECT_FALSE(exists("ran"));
  EXPECT_THAT(benchdock({"exec", "sh -c 'echo {n}'", "--set", "n=1", "--dry-run"}).err,
              HasSubstr("reads the values as syntax"));
  EXPECT_THAT(benchdock(Words{"exec", "--shell", "echo $(({v} + {n}))"} + sets, 2).err,
              HasSubstr("whole numbers"));
}

TEST_F(Exec, ValuesStayAsTheyWereWrittenAndRangesAreExpanded) {
  EXPECT_EQ(benchdock({"exec", "echo {a} {b}", "--set", "a=007,1e3", "--set",
                       "b={from: 1, to: 2, step: 1}", "--dry-run"})
                .out,
            "exec/echo/a:007/b:1\nexec/echo/a:007/b:2\nexec/echo/a:1e3/b:1\nexec/echo/a:1e3/b:2\n");
}

TEST_F(Exec, AnotherOutputIsWrong) {
  write("in", "2\n10\n");
  auto const results = once({"sort", "sort -s", "sort -n", "--input", "in", "--same-output"}, 1);
  EXPECT_EQ(results[1]["status"], "ok");
  EXPECT_EQ(results[2]["status"], "wrong");
  EXPECT_THAT(message_of(results[2]), HasSubstr("in line 1: expected \"10\", found \"2\""));
  EXPECT_FALSE(results[2].contains("time_ns"));
  EXPECT_THAT(message_of(once({"date +%N", "--same-output"}, 1)[0]), HasSubstr("from run to run"));
}

TEST_F(Exec, PrepareAndCleanupSurroundEveryRun) {
  EXPECT_EQ(once({"rmdir made", "--prepare", "mkdir made", "--warmup", "2"})[0]["status"], "ok");
  EXPECT_EQ(once({"mkdir made", "--cleanup", "rmdir made", "--warmup", "2"})[0]["status"], "ok");
  EXPECT_EQ(once({"mkdir a", "mkdir b", "--cleanup", "rmdir a", "--cleanup", "rmdir b",
                  "--same-output"})[1]["status"],
            "ok");
  EXPECT_EQ(message_of(once({"true", "--prepare", "false"}, 1)[0]), "prepare exited with code 1");
}

TEST_F(Exec, AFailureCostsOneCommandAndLeavesNoProcess) {
  write("hang", "echo $$ > id; exec sleep 600\n");
  auto const results = once({"ls missing", "no-such-command", "sh -c 'kill -SEGV $$'", "sh hang",
                             "true", "--timeout", "3s"},
                            1);
  EXPECT_EQ(message_of(results[0]), "exited with code 2");
  EXPECT_THAT(results[0]["fault"]["output"], HasSubstr("missing"));
  EXPECT_THAT(message_of(results[1]), HasSubstr("cannot run no-such-command"));
  EXPECT_EQ(results[2]["status"], "crashed");
  EXPECT_EQ(results[3]["status"], "timeout");
  EXPECT_EQ(results[4]["status"], "ok");
  EXPECT_TRUE(eventually([&] { return !is_alive(lines_of(read("id")).at(0)); }));
  EXPECT_EQ(once({"false", "--ignore-failure"})[0]["status"], "ok");
}

TEST_F(Exec, MistakesAreNamed) {
  for (auto const& [words, message] : std::vector<std::pair<Words, std::string>>{
           {{}, "expected a command"},
           {{" "}, "expected a command"},
           {{"echo 'a"}, "a quote is not closed"},
           {{"true", "false", "--name", "a"}, "give one for each"},
           {{"true", "false", "--name", "a", "--name", "a"}, "given twice"},
           {{"echo {n}", "--set", "m=1"}, "has no parameter \"m\""}})
    EXPECT_THAT(benchdock(Words{"exec"} + words, 2).err, HasSubstr(message));
  EXPECT_THAT(benchdock({"exec", "echo a | cat", "--dry-run"}).err, HasSubstr("--shell"));
}

TEST_F(Exec, AManifestsCommandsRunBesideItsBenchmarksInItsOwnFolder) {
  write("suite/data", "b\na\n");
  write("suite/all.yaml", "plugins: ['" + test_plugin("clocked") + R"(']
benchmarks: [clocked/ranked]
commands:
  - cat data
  - {name: first, command: {head: 'head -{n}', sed: 'sed {n}q'}, params: {n: [1, 2]}, input: data, same_output: true}
)");
  auto const results = measure({"check", "suite/all.yaml"});
  EXPECT_EQ(result_of(results, "exec/cat")["status"], "ok");
  EXPECT_EQ(result_of(results, "exec/first/n:2/command:sed")["status"], "ok");
  EXPECT_EQ(results["results"][0]["case"], "clocked/ranked");
  write("bad.yaml", "commands:\n  - {command: ls, params: {n: 1}}\n");
  EXPECT_THAT(benchdock({"run", "bad.yaml"}, 2).err,
              HasSubstr("bad.yaml:2:28: no command has {n}"));
}

}  // namespace
