// Tests that a count of allocations is either right or absent with a warning.
#include "common.hpp"

namespace {

#ifndef BENCHDOCK_SANITIZED  // A sanitizer in the worker's executable comes before the counter.
class Allocations : public ProductTest {
 protected:
  static void expect_one_each(Json const& results) {
    for (auto const& result : results["results"]) {
      EXPECT_EQ(result.value("allocations", -1.0), 1) << result["id"];
      EXPECT_EQ(result.value("allocated_bytes", -1.0), 4000) << result["id"];
    }
  }

  static void expect_none(Json const& result, std::string const& why) {
    EXPECT_TRUE(result.value("allocations", Json()).is_null());
    EXPECT_THAT(result["warnings"].dump(), HasSubstr(why));
  }

  Json measure_from(Path const& prefix) const {
    return execute(Words{prefix / "bin/benchdock"} + running("allocating/*") +
                   Words{"--time", "10ms", "--format", "json"})
        .json();
  }

  Path install(std::string const& name) const {
    for (auto const* const file : {"bin/benchdock", "lib/benchdock/benchdock-worker",
                                   "lib/benchdock/count_allocations.so"}) {
      create_directories((folder() / name / file).parent_path());
      copy_file(program().parent_path().parent_path() / file, folder() / name / file);
    }
    return folder() / name;
  }
};

TEST_F(Allocations, AreCountedUnderJemalloc) {
  std::string const preload = "LD_PRELOAD=libjemalloc.so.2";
  if (!execute({"env", preload, "true"}).err.empty()) GTEST_SKIP() << "jemalloc is not installed";
  expect_one_each(measure(running("allocating/*") + Words{"--env", preload}));
  expect_one_each(measure(running("allocating/*"), 0, {preload}));
}

TEST_F(Allocations, AreCountedFromAPrefixWithASpaceAndAColon) {
  expect_one_each(measure_from(install("my bench:dock")));
}

TEST_F(Allocations, AMissingCounterGivesNoFigure) {
  auto const prefix = install("partial");
  remove(prefix / "lib/benchdock/count_allocations.so");
  expect_none(measure_from(prefix)["results"][0], "is not loaded");
}

TEST_F(Allocations, APluginsOwnAllocatorGivesNoFigure) {
  expect_none(measure({"run", "--plugin", test_plugin("own_new"), "--filter",
                       "allocating/array"})["results"][0],
              "its own operator new");
}
#endif

}  // namespace
