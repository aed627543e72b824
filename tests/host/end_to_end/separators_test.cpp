// Tests numbers that are written with thousands separators or decimal commas.
#include "common.hpp"

namespace {

class Separators : public ProductTest {
 protected:
  std::string said_of(std::string const& set, int code) const {
    return benchdock(running("numbers/take") + Words{"--set", set, "--dry-run"}, code).err;
  }
};

TEST_F(Separators, AGroupWithALeadingZeroIsRefused) {
  for (auto const* const set : {"size=1,024", "size=1,000", "size=1, 000", "size=1,048,576",
                                "size=-2,048", "size=1,024Ki", "rate=1,000.5", "rate=0,001"})
    EXPECT_THAT(said_of(set, 2), HasSubstr("a comma separates values")) << set;
}

TEST_F(Separators, AFairListIsKeptWithAWarning) {
  EXPECT_THAT(said_of("size=1,500", 0), HasSubstr("1,500 is read as the 2 values 1 and 500"));
  for (auto const* const set : {"size=65,536", "size=1,500,2,500", "size=1.000", "rate=0,5",
                                "rate=1,500.5", "size={from: 1, to: 2.000, step: 1}"})
    EXPECT_THAT(said_of(set, 0), HasSubstr("is read as")) << set;
}

TEST_F(Separators, PlainListsPassInSilence) {
  for (auto const* const set : {"size=0,5", "size=1, 500", "size=64,128,256", "size=1,10,100,1000",
                                "size=001,002", "size=1,'024'", "rate=0.5,1.000", "rate=1,2,4,8"})
    EXPECT_THAT(said_of(set, 0), Not(HasSubstr("warning"))) << set;
}

TEST_F(Separators, ManifestsFollowTheSameRules) {
  Words const run{"run", "m.yaml", "--plugin", test_plugin("numbers"), "--dry-run"};
  write("m.yaml", "benchmarks: [{case: numbers/take, params: {size: [1,024, 2,048]}}]");
  EXPECT_THAT(benchdock(run, 2).err, HasSubstr("m.yaml:1:53: a comma separates values"));
  write("m.yaml", "benchmarks: [{case: numbers/take, params: {size: [1,500, 7]}}]");
  EXPECT_THAT(benchdock(run).err, HasSubstr("m.yaml:1:51: 1,500 is read as"));
}

}  // namespace
