// Tests the op and the cases of truncated_normal through the program.
#include <numeric>

#include "support/product.hpp"

namespace {

using product::Json;
using product::Words;
using testing::HasSubstr;

class TruncatedNormal : public product::ProductTest {
 protected:
  product::Finished call(Words words, int code) const {
    words.insert(words.begin(), {"call", "truncated_normal.sample"});
    return benchdock(words, code);
  }

  Json sample(Words const& words) const { return call(words, 0).json()["samples"]; }

  void expect_refusal(Words const& words, std::string const& message) const {
    EXPECT_THAT(call(words, 1).err,
                AllOf(HasSubstr("truncated_normal.sample: "), HasSubstr(message)));
  }
};

TEST_F(TruncatedNormal, TheDefaultsAreTwoStandardDeviations) {
  auto const [lowest, highest] =
      std::ranges::minmax(sample({"shape=[2000]"}).get<std::vector<double>>());
  EXPECT_NEAR(lowest, -1.9, 0.1);
  EXPECT_NEAR(highest, 1.9, 0.1);
}

TEST_F(TruncatedNormal, ParametersFollowTheLeadingAxes) {
  for (auto const* const impl : {"reference", "simd"}) {
    std::vector<double> means;
    for (auto const& rows : sample({"shape=[2,2,50]", "mean=[10,-10]", "min=[[0,20],[-30,-inf]]",
                                    "max=[[1,inf],[-29,-20]]", "dtype=float64", "--impl", impl})) {
      for (auto const& row : rows.get<std::vector<std::vector<double>>>()) {
        means.push_back(std::round(std::reduce(row.begin(), row.end()) / 50));
      }
    }
    EXPECT_THAT(means, testing::ElementsAre(1, 20, -29, -20));
  }
}

TEST_F(TruncatedNormal, ScalarAndEmptyShapesAreValid) {
  EXPECT_TRUE(sample({"shape=[]"}).is_number());
  EXPECT_EQ(sample({"shape=[2,0]"}), Json::parse("[[], []]"));
}

TEST_F(TruncatedNormal, BadArgumentsAreRefusedByName) {
  expect_refusal({"shape=[3,2]", "stddev=[1,0,1]"}, "row 1: stddev must be positive and finite");
  expect_refusal({"shape=[3,2]", "mean=[1,2]"}, "leading axes of the shape (3, 2), got shape (2)");
  expect_refusal({"shape=[0]", "min=3"}, "min must be below max, got min 3 and max 2");
  expect_refusal({"shape=[2]", "max=nan"}, "got min -2 and max nan");
  expect_refusal({"shape=[2]", "dtype=int32"}, "dtype must be float32 or float64, got \"int32\"");
  expect_refusal({"shape=[-1]"}, "no negative length");
  expect_refusal({"shape=[4294967296,4294967296]"}, "under 2^63 bytes");
}

TEST_F(TruncatedNormal, EveryCasePassesItsCheckInBothTypes) {
  auto const document = measure({"check", "--filter", "truncated_normal/*", "--set", "rows=200",
                                 "--set", "dtype=float32,float64", "--set", "impl=reference,simd"});
  EXPECT_EQ(document["results"].size(), 24);
  for (auto const& result : document["results"]) EXPECT_EQ(result["status"], "ok") << result;
}

}  // namespace
