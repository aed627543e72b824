// Tests peak memory and the memory limit, with reused workers and with child processes.
#include "common.hpp"

namespace {

#ifndef BENCHDOCK_SANITIZED  // A sanitizer holds on to freed memory, and adds its own.
class Memory : public ProductTest {
 protected:
  Json results_of(std::string const& name, Words const& more, int code = 0) const {
    return measure(running("memory/" + name) + Words{"--processes", "1", "--time", "1ms"} + more,
                   code)["results"];
  }
  static double peak_mib(Json const& result) {
    return result.at("peak_memory_bytes").get<double>() / 0x1p20;
  }
};

TEST_F(Memory, AReusedWorkerForgetsAnEarlierPeak) {
  auto const results = results_of("freed", {"--set", "mib=1,60,2"});
  EXPECT_NEAR(peak_mib(results[1]) - peak_mib(results[0]), 59, 4);
  EXPECT_NEAR(peak_mib(results[2]) - peak_mib(results[0]), 1, 4);
}

TEST_F(Memory, APeakThatAnEarlierInstanceHidesIsLeftOut) {
  for (auto const* const name : {"retained", "ended_child"}) {
    auto const results = results_of(name, {"--set", "mib=60,2"});
    EXPECT_GT(peak_mib(results[0]), 60);
    EXPECT_TRUE(results[1].value("peak_memory_bytes", Json()).is_null());
    EXPECT_THAT(results[1]["warnings"].dump(), HasSubstr("no figure for peak memory"));
  }
}

TEST_F(Memory, ChildrenCountTowardTheLimit) {
  EXPECT_THAT(message_of(results_of("ended_child", {"--memory", "50MiB"}, 1)[0]),
              HasSubstr("memory limit"));
  EXPECT_THAT(message_of(results_of("two_children", {"--memory", "100MiB"}, 1)[0]),
              HasSubstr("memory limit"));
}

TEST_F(Memory, PagesThatAChildSharesCountOnce) {
  EXPECT_NEAR(peak_mib(results_of("sharing_child", {"--memory", "100MiB"})[0]), 70, 10);
}
#endif

}  // namespace
