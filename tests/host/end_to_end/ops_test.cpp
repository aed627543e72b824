// Tests that a wrong implementation is caught and gets no time, and that `call` runs ops.
#include "common.hpp"

namespace {

class Ops : public ProductTest {
 protected:
  static Words calling(Words const& words) {
    return Words{"call", "--plugin", test_plugin("doubling")} + words;
  }

  static Words with_flawed() {
    return {"--plugin", test_plugin("flawed"), "--plugin-path",
            Path(test_plugin("doubling")).parent_path()};
  }
};

TEST_F(Ops, EachWayOfBeingWrongIsCaughtAndNamed) {
  auto const results =
      measure(running("doubling/time") + Words{"--set", "in_own_body=false,true", "--iterations",
                                               "30", "--processes", "1"},
              1);
  std::map<std::string, std::string> const causes{{"off_at_3", "y[3]: expected "},
                                                  {"off_when_long", "on trial 1"},
                                                  {"changes_input", "changed its input x"},
                                                  {"overruns", "past the end"},
                                                  {"tires", "after timing"},
                                                  {"writes_nothing", "was it ever written?"},
                                                  {"remembers", "on trial 0"}};
  for (std::string const start :
       {"doubling/time/in_own_body:false/impl:", "doubling/time/in_own_body:true/impl:"}) {
    EXPECT_EQ(result_of(results, start + "reference")["status"], "ok");
    EXPECT_EQ(result_of(results, start + "floats_only")["status"], "skipped");
    for (auto const& [impl, cause] : causes) {
      auto const& result = result_of(results, start + impl);
      EXPECT_EQ(result["status"], "wrong") << result;
      EXPECT_THAT(message_of(result), HasSubstr(cause)) << impl;
      EXPECT_FALSE(result.contains("time_ns") || result.contains("rank"));
    }
  }
}

TEST_F(Ops, AForeignImplementationLoadsTheOpsPluginAndJoinsItsCases) {
  auto const results = measure(Words{"check"} + with_flawed(), 1, {"FLAW=foreign"});
  EXPECT_THAT(message_of(result_of(results, "doubling/time/in_own_body:false/impl:lazy")),
              HasSubstr("gave no output y"));
  EXPECT_EQ(results["context"]["plugins"].size(), 2);
}

TEST_F(Ops, AnUnknownOpOrARepeatedNameNamesBothPlugins) {
  for (auto const* const flaw : {"FLAW=unknown_op", "FLAW=clash"}) {
    EXPECT_THAT(benchdock(Words{"run"} + with_flawed(), 2, {flaw}).err,
                AllOf(HasSubstr("flawed"), HasSubstr("doubling")));
  }
}

TEST_F(Ops, CallPrintsItsOutputsAsJson) {
  EXPECT_EQ(benchdock(calling({"doubling.twice", "x=[[1.5, 1e6], [-inf, 0]]"})).out,
            "{\"y\": [[3.0, 2000000.0], [\"-inf\", 0.0]]}\n");
  EXPECT_EQ(benchdock(calling({"doubling.echo", "tensors=[[1, 2], true]", "count=4Ki"})).out,
            "{\"tensors\": [[1, 2], true], \"count\": 4096}\n");
}

TEST_F(Ops, CallReadsAndWritesNpyFiles) {
  benchdock(calling({"doubling.twice", "x=[0.5, 2]", "--out", "y.npy"}));
  benchdock(calling({"doubling.echo", "tensors=[y.npy, y.npy]", "--out", "tensors=both.npy"}));
  EXPECT_EQ(benchdock(calling({"doubling.twice", "x=both.npy"})).json()["y"],
            Json::parse("[[2, 8], [2, 8]]"));
}

TEST_F(Ops, CallTellsARefusalFromABadCommandLine) {
  EXPECT_THAT(benchdock(calling({"doubling.twice", "x=1.0"}), 1).err,
              HasSubstr("doubling.twice: x needs an axis"));
  EXPECT_THAT(benchdock(calling({"doubling.twice", "x=[[1.0], []]"}), 1).err,
              HasSubstr("differing lengths"));
  EXPECT_THAT(benchdock(calling({"doubling.twice", "x=[1.0]", "--impl", "floats_only"}), 1).err,
              HasSubstr("declines"));
  EXPECT_THAT(benchdock(calling({"doubling.twise"}), 2).err,
              HasSubstr("did you mean \"doubling.twice\""));
  EXPECT_THAT(benchdock(calling({"doubling.twice"}), 2).err, HasSubstr("needs the argument x"));
  EXPECT_THAT(benchdock(calling({"doubling.twice", "x=gone.npy"}), 2).err, HasSubstr("gone.npy"));
  EXPECT_THAT(benchdock(calling({"doubling.echo", "tensors=1", "count=1.5"}), 2).err,
              HasSubstr("fraction"));
}

}  // namespace
