// The points that a case declares, and the inputs that it makes, in the real program.
#include "support/product.hpp"

namespace {

using Cases = product::ProductTest;

product::Words running(std::string const& name, std::string const& flag) {
  return {"run", "--plugin", product::test_plugin("declared"), "--filter=declared/" + name, flag};
}

TEST_F(Cases, OnlyThePointsRunAndLaterParametersAreSwept) {
  EXPECT_EQ(benchdock(running("points", "--dry-run")).out,
            "declared/points/size:1/share:0.5/way:a\n"
            "declared/points/size:2/share:1/way:a\n"
            "declared/points/size:2/share:1/way:b\n");
}

TEST_F(Cases, ABadPointNamesItsCaseAndItsParameter) {
  std::string const stray = "a point has a value that is not among those of the parameter ";
  std::map<std::string, std::string> const messages{
      {"too_long", "a point has more values than there are parameters"},
      {"other_number", stray + "size"},
      {"other_type", stray + "share"},
      {"on_request", stray + "way"},
      {"list", stray + "size"}};
  for (auto const& [flaw, message] : messages) {
    EXPECT_THAT(benchdock(running("points", "--dry-run"), 2, {"FLAW=" + flaw}).err,
                testing::HasSubstr("the case declared/points: " + message));
  }
}

TEST_F(Cases, AnInputNeedNotBeMovable) {
  EXPECT_EQ(measure(running("immovable", "--processes=2"))["results"].at(0)["status"], "ok");
}

}  // namespace
