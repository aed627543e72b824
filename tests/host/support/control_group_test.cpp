// Tests the limits of containers on made-up machines, as the program and as scripts/jobs read them.
#include "support/control_group.hpp"

#include <gmock/gmock.h>

#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {
namespace {

class ControlGroups : public testing::Test {
 protected:
  ControlGroups() { put("proc/meminfo", "MemAvailable:   999000000 kB\n"); }

  void put(Path const& file, std::string const& text) const {
    create_directories((root() / file).parent_path());
    write_file(root() / file, text);
  }

  /// OMP_NUM_THREADS is what nproc then prints.
  std::string jobs() const {
    return capture_with({.words = {TEST_DATA_DIR "/../../scripts/jobs"},
                         .variables = {{"MACHINE_ROOT", root()}, {"OMP_NUM_THREADS", "64"}}})
        .out;
  }

  Path root() const { return scratch.path(); }

  ScratchFolder scratch;
};

TEST_F(ControlGroups, TheTightestLimitAboveAGroupOfV2Counts) {
  put("proc/self/cgroup", "0::/job/step\n");
  put("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  put("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_FALSE(ControlGroup(root()).cpu_quota());
  EXPECT_FALSE(ControlGroup(root()).memory_room());
  EXPECT_EQ(jobs(), "64");

  put("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  put("sys/fs/cgroup/job/cpu.stat", "usage_usec 5\nnr_periods 40\nnr_throttled 7\n");
  put("sys/fs/cgroup/job/memory.max", "8000000000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 1000000000\nfile 6000000000\n");
  ControlGroup const group(root());
  EXPECT_EQ(group.cpu_quota(), 2.5);
  EXPECT_EQ(group.throttling().periods, 40);
  EXPECT_EQ(group.throttling().throttled, 7);
  EXPECT_EQ(group.memory_limit(), 8'000'000'000);
  EXPECT_EQ(group.memory_room(), 7'000'000'000);
  EXPECT_EQ(jobs(), "2");
}

TEST_F(ControlGroups, AContainerOfV1SeesItsOwnGroupAtTheTop) {
  put("proc/self/cgroup", "5:cpuset:/docker/1\n4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n");
  put("proc/self/mountinfo",
      "1 0 0:1 /docker/1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
      "2 0 0:2 /docker/1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_FALSE(ControlGroup(root()).cpu_quota());
  EXPECT_FALSE(ControlGroup(root()).memory_limit());

  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "800000\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000000000\n");
  put("sys/fs/cgroup/memory/memory.stat", "cache 9\nrss 1\ntotal_rss 2000000000\n");
  EXPECT_EQ(ControlGroup(root()).cpu_quota(), 8);
  EXPECT_EQ(ControlGroup(root()).memory_room(), 3'000'000'000);
  EXPECT_EQ(jobs(), "3");
}

}  // namespace
}  // namespace benchdock::host
