// Tests --shard and `merge` in the way that a CI matrix uses them.
#include "host/end_to_end/cluster/steps.hpp"

namespace product {
namespace {

using testing::HasSubstr;

class Matrix : public StepsTest {
 protected:
  /// Runs every shard, and merges their files in reverse order into all.json.
  void run_and_merge(Words const& command, int count) const {
    Words merge{"merge", "--out=all.json"};
    for (int index = count; index > 0; --index) {
      auto words = command;
      merge.push_back(std::to_string(index) + ".json");
      words.insert(words.end(), {"--shard", std::to_string(index) + "/" + std::to_string(count),
                                 "--out", merge.back()});
      benchdock(words);
    }
    benchdock(merge);
    EXPECT_TRUE(is_complete("all.json"));
  }
};

TEST_F(Matrix, TheShardsOfRunAndCheckMergeIntoTheWholeEvenIfOneIsEmpty) {
  for (auto const* command : {"run", "check"}) {
    run_and_merge(steps({}, command), 5);
    EXPECT_THAT(ids_in("5.json"), testing::IsEmpty());
    EXPECT_EQ(ids_in("all.json"), planned());
  }
}

TEST_F(Matrix, BothSidesOfAComparisonStayInOneShard) {
  run_and_merge(
      {"compare", test_plugin("steps"), test_plugin("steps"), "--time=5ms", "--fail-on=failed"}, 3);
  auto const all = Json::parse(read("all.json"));
  EXPECT_EQ(all["comparisons"].size(), planned().size());
  for (auto const& id : planned()) {
    EXPECT_EQ(result_of(all, id, "baseline").at("machine"),
              result_of(all, id, "candidate").at("machine"));
  }
}

TEST_F(Matrix, MergeFailsForAMissingShardButNotForAFailedInstance) {
  write("spoil-1", "");
  benchdock(steps({"--shard=1/2", "--out=1.json"}), 1);
  EXPECT_THAT(benchdock({"merge", "1.json", "--out=all.json"}, 1).err,
              HasSubstr("shard 2/2 is missing"));
  EXPECT_FALSE(is_complete("all.json"));
  benchdock(steps({"--shard=2/2", "--out=2.json"}));
  benchdock({"merge", "1.json", "2.json", "--out=all.json"});
}

TEST_F(Matrix, ResumeMeasuresWhatAMergedFileLacks) {
  write("1.json", "");
  benchdock(steps({"--shard=1/2", "--out=1.json", "--resume"}));
  benchdock({"merge", "1.json", "--out=all.json"}, 1);
  // This PATH has no sbatch, so the test cannot submit a job to a real cluster.
  EXPECT_THAT(benchdock(steps({"--out=all.json", "--resume", "--slurm=2"}), 2,
                        {"PATH=" + folder().string()})
                  .err,
              HasSubstr("drop --slurm"));
  benchdock(steps({"--out=all.json", "--resume"}));
  auto const all = benchdock({"report", "all.json", "--format=json"}).json();
  EXPECT_EQ(all["results"].size(), planned().size());
  EXPECT_EQ(all["results"].front().at("machine"), 0);
  EXPECT_EQ(all["results"].back().at("machine"), 1);
}

TEST_F(Matrix, MergeRefusesWhatIsNoShard) {
  auto results = benchdock(steps({"--shard=1/2", "--format=json"})).json();
  results["shard"]["count"] = 1'000'000'000'000;
  write("1.json", results.dump());
  write("gbench.json", R"({"benchmarks": []})");
  for (auto const* file : {"1.json", "gbench.json"}) {
    EXPECT_THAT(benchdock({"merge", file, "--out=all.json"}, 2).err, HasSubstr("is not a shard"));
  }
}

TEST_F(Matrix, OtherSettingsMakeAnotherPlan) {
  benchdock(steps({"--shard=1/2", "--out=1.json"}));
  benchdock(steps({"--shard=2/2", "--out=2.json", "--seed=9"}));
  EXPECT_THAT(benchdock({"merge", "1.json", "2.json", "--out=all.json"}, 1).err,
              HasSubstr("2.json is from another plan"));
}

TEST_F(Matrix, AnEarlierFileBalancesTheShards) {
  auto earlier = benchdock(steps({"--format=json"})).json();
  earlier["results"].back()["wall_seconds"] = 1e4;
  write("earlier.json", earlier.dump());
  auto const first = benchdock(steps({"--shard=1/2", "--balance=earlier.json", "--dry-run"}));
  EXPECT_THAT(lines_of(first.out), testing::ElementsAre(planned()[6], planned()[7]));
}

TEST_F(Matrix, BadFlagsAndKeysAreRefusedBeforeAnythingRuns) {
  write("bad.yaml", "slurm: {partiton: a}\nbenchmarks: [steps/*]\n");
  std::map<Words, std::string> const refusals{
      {{"--shard=0/2"}, "I from 1"},
      {{"--slurm=0"}, "--slurm"},
      {Words{"--slurm=2", "--shard=1/2"}, "not both"},
      {{"--balance=a.json"}, "--balance needs"},
      {{"--slurm-account=a"}, "--slurm N"},
      {Words{"--slurm=2", "--slurm-options=--wrap=ls"}, "--wrap"},
      {Words{"--slurm=2", "--slurm-options=--mem 8G"}, "one word"},
      {Words{"--slurm=2", "bad.yaml"}, "did you mean \"partition\""},
      {{"--slurm=2"}, "cannot run sbatch"}};
  for (auto const& [words, reason] : refusals) {
    // This PATH has no sbatch, so the test cannot submit a job to a real cluster.
    EXPECT_THAT(benchdock(steps(words), 2, {"PATH=" + folder().string()}).err, HasSubstr(reason));
  }
  EXPECT_FALSE(exists("trace"));
}

}  // namespace
}  // namespace product
