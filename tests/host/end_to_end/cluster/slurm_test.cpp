// Tests --slurm against the private cluster that tests/support/slurm.py starts. The tests use two
// shards: the first has the groups n:1 and n:3, and the second has n:2 and n:4.
#include <csignal>

#include "host/end_to_end/cluster/steps.hpp"

namespace product {
namespace {

using testing::HasSubstr;

class Slurm : public StepsTest {
 protected:
  void SetUp() override {
    if (std::getenv("BENCHDOCK_PRIVATE_SLURM") == nullptr) GTEST_SKIP() << "run it through CTest";
  }

  void TearDown() override {
    if (!job.empty()) execute({"scancel", job});
  }

  static Words on_slurm(Words more = {}) {
    more.insert(more.end(), {"--slurm=2", "--out=all.json"});
    return steps(more);
  }

  /// Starts a run in which the instances whose `n` is in `held` block. Returns once the run has
  /// reached each of those values.
  void start(Words const& held, Words const& more = {}) {
    for (auto const& n : held) write("hold-" + n, "");
    run.emplace(command(on_slurm(more)), folder());
    ASSERT_TRUE(eventually([&] {
      return exists("all.json.slurm/job") &&
             std::ranges::all_of(held, [&](auto const& n) { return workers_of(n) > 0; });
    }));
    job = read("all.json.slurm/job");
  }

  std::string finish(int code) {
    auto const finished = run->wait();
    EXPECT_EQ(finished.code, code) << finished.err;
    return finished.err;
  }

  std::string queue(Words const& flags) const {
    Words words{"squeue", "--noheader"};
    words.insert(words.end(), flags.begin(), flags.end());
    return execute(words).out;
  }

  std::ptrdiff_t workers_of(std::string const& n) const {
    return std::ranges::count(lines_of(read("trace")), n);
  }

  void expect_whole() const {
    EXPECT_TRUE(is_complete("all.json"));
    EXPECT_EQ(ids_in("all.json"), planned());
    EXPECT_FALSE(exists("all.json.slurm"));
  }

  std::optional<Running> run;
  std::string job;
};

TEST_F(Slurm, TuningEndsWithWinnersAndTheirExport) {
  benchdock(steps({"--slurm=2", "--out=all.json", "--export=w.json"}, "tune"));
  EXPECT_EQ(Json::parse(read("all.json"))["winners"].size(), 4);
  EXPECT_EQ(Json::parse(read("w.json"))["winners"].size(), 4);
}

TEST_F(Slurm, EndsAsALocalRunDoesAndPassesOddTextAsData) {
  std::string const odd = "a b'$(touch ran)`touch ran`;%j";
  write("spoil-2", "");
  auto const manifest =
      write(odd + "/m.yaml", "slurm: {partition: both, time: 90s}\nbenchmarks: [steps/*]");
  auto const local = benchdock(steps({manifest, "--set=text=" + odd, "--out=local.json"}), 1);
  auto const remote =
      benchdock(steps({manifest, "--set=text=" + odd, "--out=" + odd + "/all.json", "--slurm=2",
                       "--slurm-partition=lone", "--slurm-options=--comment=" + odd}),
                1);
  EXPECT_EQ(ids_in(odd + "/all.json"), ids_in("local.json"));
  EXPECT_EQ(lines_of(remote.out).back(), lines_of(local.out).back());
  EXPECT_FALSE(exists("ran"));
  EXPECT_THAT(lines_of(queue({"--states=all", "--format=%P %l %h %k"})),
              testing::Contains("lone 2:00 NO " + odd).Times(2));
}

TEST_F(Slurm, ARequeuedTaskCarriesOnFromItsSavedResults) {
  ASSERT_NO_FATAL_FAILURE(start({"3"}));
  auto const before = workers_of("1");
  auto const step =
      "slurmstepd: [" + lines_of(queue({"--jobs", job + "_1", "--format=%A"}))[0] + ".";
  execute({"scontrol", "requeue", job + "_1"});
  ASSERT_TRUE(
      eventually([&] { return queue({"--jobs", job + "_1", "--format=%T"}) == "PENDING\n"; }));
  // Slurm's own delay is skipped below, so a late report of the old step's end would fail the new
  // one.
  ASSERT_TRUE(eventually([&] {
    std::filesystem::directory_iterator const processes("/proc");
    return std::none_of(begin(processes), end(processes), [&](auto const& process) {
      return read_text(process.path() / "cmdline").starts_with(step);
    });
  }));
  // A node also refuses a credential from the second in which it revoked the job's earlier one.
  ASSERT_TRUE(eventually([ended = std::time(nullptr)] { return std::time(nullptr) > ended + 1; }));
  remove(folder() / "hold-3");
  execute({"scontrol", "update", "JobId=" + job + "_1", "StartTime=now"});
  finish(0);
  expect_whole();
  EXPECT_EQ(workers_of("1"), before);
}

TEST_F(Slurm, ACancelledTaskIsNamedAndResumeSubmitsOnlyThat) {
  ASSERT_NO_FATAL_FAILURE(start({"3"}));
  execute({"scancel", job + "_1"});
  EXPECT_THAT(finish(1), HasSubstr("shard 1/2 did not finish: CANCELLED"));
  EXPECT_FALSE(is_complete("all.json"));

  remove(folder() / "hold-3");
  remove(folder() / "trace");
  EXPECT_THAT(benchdock(on_slurm({"--resume", "--seed=9"}), 2).err, HasSubstr("cannot resume"));
  EXPECT_THAT(benchdock(on_slurm({"--resume"})).err, HasSubstr("submitted shard 1 of 2"));
  EXPECT_THAT(lines_of(read("trace")), testing::Each("3"));
  expect_whole();
  EXPECT_THAT(benchdock(on_slurm({"--resume"})).err, testing::Not(HasSubstr("submitted")));
  expect_whole();
}

TEST_F(Slurm, CtrlCCancelsTheArrayAndKeepsWhatWasFinished) {
  ASSERT_NO_FATAL_FAILURE(start({"3", "4"}));
  kill(-run->id(), SIGINT);
  finish(128 + SIGINT);
  EXPECT_TRUE(eventually([&] { return queue({"--jobs", job}).empty(); }));
  auto finished = planned();
  finished.resize(4);
  EXPECT_EQ(ids_in("all.json"), finished);
}

TEST_F(Slurm, ResumeRejoinsAnArrayThatOutlivedItsCommand) {
  ASSERT_NO_FATAL_FAILURE(start({"3"}));
  run.reset();
  EXPECT_THAT(benchdock(on_slurm(), 2).err, HasSubstr("job " + job));
  remove(folder() / "hold-3");
  EXPECT_THAT(benchdock(on_slurm({"--resume"})).err, testing::Not(HasSubstr("submitted")));
  expect_whole();
}

TEST_F(Slurm, AFolderThatTheNodesCannotSeeIsExplained) {
  // The folder is gone by the time that the tasks start, as if they were on another machine.
  ASSERT_NO_FATAL_FAILURE(start({}, {"--slurm-options=--hold"}));
  rename(folder() / "all.json.slurm", folder() / "elsewhere");
  execute({"scontrol", "release", job});
  EXPECT_THAT(finish(1), HasSubstr("shared with the nodes"));
}

TEST_F(Slurm, AShardWithAFailedInstanceIsNoFailedTask) {
  write("spoil-2", "");
  ASSERT_NO_FATAL_FAILURE(start({"3"}, {"--slurm-options=--quiet"}));
  remove(folder() / "hold-3");
  finish(1);
  expect_whole();
  EXPECT_TRUE(eventually([&] {
    return queue({"--jobs", job, "--states=all", "--format=%T"}) == "COMPLETED\nCOMPLETED\n";
  }));
}

TEST_F(Slurm, AJobIsFollowedAndCancelledOnTheClusterThatTookIt) {
  for (auto const& [name, output] :
       {std::pair{"sbatch", "7;far"}, {"squeue", "1 RUNNING"}, {"scancel", ""}}) {
    permissions(write(std::string("bin/") + name, std::string("#!/bin/sh\necho \"$@\" >") + name +
                                                      ".words\necho '" + output + "'"),
                std::filesystem::perms::owner_all);
  }
  run.emplace(command(on_slurm(), {"PATH=" + (folder() / "bin").string() + ":/usr/bin:/bin"}),
              folder());
  EXPECT_TRUE(
      eventually([&] { return read("squeue.words").ends_with("--clusters=far --jobs=7\n"); }));
  kill(-run->id(), SIGINT);
  finish(128 + SIGINT);
  EXPECT_EQ(read("scancel.words"), "--clusters=far 7\n");
}

TEST_F(Slurm, MoreShardsThanAnArrayMayHaveAreExplained) {
  EXPECT_THAT(benchdock(steps({"--set=n=1,2,3,4,5,6,7,8,9", "--slurm=9"}), 2).err,
              HasSubstr("MaxArraySize is 8, so use at most 7 shards"));
}

TEST_F(Slurm, TasksTakeTheBuildsOfTheCommandThatSubmittedThem) {
  auto const set_cost = [&](std::string const& cost) {
    write("code/p.c", "#define NAME \"priced\"\n#define COST " + cost + "\n" +
                          read_text(source_folder() / "tests/host/fixtures/priced.c"));
  };
  set_cost("1000");
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(p C)\n"
        "find_package(benchdock REQUIRED)\nbenchdock_add_plugin(priced SOURCES code/p.c)");
  write(".gitignore", "all.json*\ncache");
  execute({"sh", "-c",
           "git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm one"});
  set_cost("2000");
  Words const cache{"XDG_CACHE_HOME=" + (folder() / "cache").string()};
  run.emplace(command({"compare", "HEAD", "--time=5ms", "--slurm=1", "--slurm-options=--hold",
                       "--out=all.json"},
                      cache),
              folder());
  ASSERT_TRUE(eventually([&] { return exists("all.json.slurm/job"); }));
  job = read("all.json.slurm/job");
  write("code/p.c", "#error the working tree has changed while the job waited");
  execute({"scontrol", "release", job});
  finish(3);
  EXPECT_TRUE(is_complete("all.json"));
}

TEST_F(Slurm, ARefusalIsGivenInSlurmsWords) {
  EXPECT_THAT(benchdock(on_slurm({"--slurm-partition=none"}), 2).err,
              HasSubstr("invalid partition"));
  EXPECT_FALSE(exists("all.json.slurm"));
}

}  // namespace
}  // namespace product
