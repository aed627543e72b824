// Tests that finished results survive when the supervisor is interrupted, killed or suspended.
#include <csignal>
#include <thread>

#include "common.hpp"

namespace {

class Interruption : public ProductTest {
 protected:
  Interruption() { std::filesystem::copy(test_plugin("clocked"), folder()); }

  static Words sweep(Words const& more = {}) {
    return Words{"run",    "--plugin", "clocked.so", "--filter", "clocked/gated",
                 "--time", "10ms",     "--out",      "r.json"} +
           more;
  }

  /// Starts a run, and returns once the second of its three instances is in its first slice.
  void start(Words const& more = {}) {
    supervisor_.emplace(command(sweep(more), {"TRACE=trace"}), folder());
    ASSERT_TRUE(eventually([&] {
      return read("trace").ends_with('\n') && lines_of(read("trace")).back().starts_with("2 ");
    }));
    worker_ = lines_of(read("trace")).back().substr(2);
  }

  Finished end_with(int signal) {
    kill(supervisor_->id(), signal);
    return supervisor_->wait();
  }

  /// Simulates a rebuild by changing the plugin's build id, and nothing else.
  void rebuild_plugin() const {
    auto bytes = read("clocked.so");
    ++bytes.at(bytes.find(std::string("\3\0\0\0GNU\0", 8)) + 8);
    std::filesystem::rename(write("rebuilt", bytes), folder() / "clocked.so");
  }

  Json saved() const { return Json::parse(read("r.json")); }

  std::optional<Running> supervisor_;
  std::string worker_;
};

TEST_F(Interruption, ASignalLeavesAValidFileThatIsMarkedIncomplete) {
  for (int const signal : {SIGINT, SIGTERM}) {
    write("trace", "");
    start();
    EXPECT_EQ(end_with(signal).code, 128 + signal);
    EXPECT_FALSE(is_alive(worker_));
    EXPECT_EQ(saved()["complete"], false);
    EXPECT_EQ(saved()["results"].size(), 1);
  }
}

TEST_F(Interruption, AKilledSupervisorLeavesNoWorkerAndResumesWhereItWas) {
  start();
  kill(std::stoi(worker_), SIGSTOP);
  end_with(SIGKILL);
  EXPECT_TRUE(eventually([&] { return !is_alive(worker_); }));
  EXPECT_EQ(saved()["results"].size(), 1);
  auto const first = saved()["results"][0];

  write("r.json.journal", read("r.json.journal") + R"({"format": "benchdock-res)");
  write("go", "");
  benchdock(sweep({"--resume"}), 0, {"TRACE=again"});
  EXPECT_THAT(read("again"), Not(HasSubstr("\n1 ")));
  EXPECT_EQ(saved()["complete"], true);
  EXPECT_EQ(saved()["results"].size(), 3);
  EXPECT_EQ(saved()["results"][0], first);
}

TEST_F(Interruption, ResumeRefusesAnotherPlanOrBuildAndKeepsTheFile) {
  start();
  end_with(SIGINT);
  auto const before = read("r.json");
  EXPECT_THAT(benchdock(sweep({"--resume", "--seed", "5"}), 2).err, HasSubstr("the plan"));
  rebuild_plugin();
  EXPECT_THAT(benchdock(sweep({"--resume"}), 2).err, HasSubstr("the plugin clocked"));
  EXPECT_EQ(read("r.json"), before);
}

TEST_F(Interruption, ResumeRefusesAnotherBuildOfALibrary) {
  auto const builds = Path(test_plugin("old")).parent_path();
  Words const run{"run",      "--plugin", builds / "old/builds.so",
                  "--filter", "*/same",   "--time",
                  "5ms",      "--out",    "r.json",
                  "--resume"};
  benchdock(run, 0, {"LD_LIBRARY_PATH=" + (builds / "old").string()});
  EXPECT_THAT(benchdock(run, 2, {"LD_LIBRARY_PATH=" + (builds / "new").string()}).err,
              HasSubstr("the library libcost.so"));
}

TEST_F(Interruption, SuspendingStopsTheWorkerAndCausesNoTimeout) {
  start({"--timeout", "3s", "--setup-timeout", "1min"});
  kill(supervisor_->id(), SIGTSTP);
  EXPECT_TRUE(eventually([&] {
    return read_text("/proc/" + worker_ + "/status").find("State:\tT") != std::string::npos;
  }));
  std::this_thread::sleep_for(std::chrono::milliseconds(3200));
  write("go", "");
  EXPECT_EQ(end_with(SIGCONT).code, 0);
}

TEST_F(Interruption, ARebuiltPluginIsNeverMixedWithItsOlderSelf) {
  start();
  rebuild_plugin();
  write("go", "");
  EXPECT_EQ(supervisor_->wait().code, 1);
  EXPECT_EQ(saved()["results"][0]["status"], "ok");
  EXPECT_THAT(message_of(saved()["results"][1]), HasSubstr("changed during the run"));
}

TEST_F(Interruption, TwoRunsDoNotShareOneFile) {
  start();
  EXPECT_THAT(benchdock(sweep(), 2).err, HasSubstr("another run is writing"));
  write("go", "");
  EXPECT_EQ(supervisor_->wait().code, 0);
}

TEST_F(Interruption, AnUnwritableFileIsRefusedBeforeMeasuring) {
  for (auto const* const out : {"no/such/folder.json", "."}) {
    auto const run =
        benchdock(running("clocked/counted") + Words{"--out", out}, 2, {"TRACE=trace"});
    EXPECT_THAT(run.err, HasSubstr("cannot write"));
  }
  EXPECT_THAT(lines_of(read("trace")), testing::Each("loaded"));
}

TEST_F(Interruption, AFullDiskOrAClosedPipeIsAnErrorAndTheOlderFileStays) {
  auto const check = Words{"check"} + selecting("clocked/ranked");
  EXPECT_THAT(benchdock(check + Words{"--out", "/dev/full"}, 1).err, HasSubstr("No space left"));
  execute(Words{"sh", "-c", "\"$@\" >/dev/full", "sh"} + command(check), 1);
  execute(
      Words{"sh", "-c", "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; \"$@\" >&4", "sh"} + command(check),
      1);
  write("r.json", "older");
  execute(Words{"sh", "-c", "ulimit -f 1; \"$@\" >/dev/null 2>&1", "sh"} +
              command(check + Words{"--out", "r.json"}),
          1);
  EXPECT_EQ(read("r.json"), "older");
}

}  // namespace
