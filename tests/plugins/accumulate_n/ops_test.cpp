// Tests the ops and cases of accumulate_n through the program.
#include "support/product.hpp"

namespace {

using product::Json;
using product::Words;
using testing::HasSubstr;

class AccumulateN : public product::ProductTest {
 protected:
  product::Finished call(std::string const& op, Words words, int code) const {
    words.insert(words.begin(), {"call", "accumulate_n." + op});
    return benchdock(words, code);
  }

  Json sum(std::string const& op, Words const& words) const {
    return call(op, words, 0).json()["sum"];
  }
  std::string refusal(std::string const& op, Words const& words) const {
    return call(op, words, 1).err;
  }

  void write_npy(std::string const& name, std::string const& type, std::string const& shape,
                 std::string const& elements) const {
    auto header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + "}";
    header.resize(117, ' ');
    write(name, std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" + elements);
  }
};

TEST_F(AccumulateN, EveryImplementationRoundsFloat16Once) {
  write_npy("one.npy", "<f2", "()", std::string("\0\x3C", 2));
  write_npy("e.npy", "<f2", "()", std::string("\0\x10", 2));  // 2^-11
  std::string const seven = "e.npy,e.npy,e.npy,e.npy,e.npy,e.npy,e.npy";
  for (auto const* const impl : {"reference", "eigen", "simd"}) {
    for (auto const& inputs : {"one.npy," + seven, seven + ",one.npy"}) {
      EXPECT_NEAR(sum("add_n", {"inputs=[" + inputs + "]", "--impl", impl}), 1.00390625, 1e-4);
    }
  }
}

TEST_F(AccumulateN, AddNRefusesInputsThatDoNotMatch) {
  write_npy("tall.npy", "<f4", "(9, 10)", std::string(360, 0));
  write_npy("flat.npy", "<f4", "(1, 10)", std::string(40, 0));
  write_npy("narrow.npy", "|i1", "(1,)", "1");
  EXPECT_THAT(refusal("add_n", {"inputs=[tall.npy,flat.npy]"}),
              HasSubstr("accumulate_n.add_n: inputs[1] must have the shape (9, 10) like inputs[0], "
                        "got (1, 10)"));
  EXPECT_THAT(refusal("add_n", {"inputs=[]"}), HasSubstr("at least one tensor, got none"));
  EXPECT_THAT(refusal("add_n", {"inputs=[tall.npy,narrow.npy]"}),
              HasSubstr("inputs[1] must be float32 like inputs[0], got int8"));
  EXPECT_THAT(refusal("add_n", {"inputs=[narrow.npy]"}), HasSubstr("int32 or int64, got int8"));
}

TEST_F(AccumulateN, AccumulateAddsTheSlicesOfATensor) {
  for (auto const* const impl : {"reference", "simd"}) {
    EXPECT_EQ(sum("accumulate", {"inputs=[[1,2],[3,4],[5,6]]", "shape=[2]", "--impl", impl}),
              Json({9, 12}));
  }
}

TEST_F(AccumulateN, AccumulateRefusesAShapeThatDisagrees) {
  EXPECT_THAT(refusal("accumulate", {"inputs=[[1,2],[3,4]]", "shape=[3]"}),
              HasSubstr("shape must be that of the inputs, (2), got (3)"));
}

TEST_F(AccumulateN, AnEmptyStreamNeedsAShape) {
  write_npy("empty.npy", "<f4", "(0, 2)", "");
  EXPECT_THAT(refusal("accumulate", {"inputs=empty.npy"}), HasSubstr("got none"));
  EXPECT_EQ(sum("accumulate", {"inputs=empty.npy", "shape=[2]"}), Json({0, 0}));
}

TEST_F(AccumulateN, StepHas128Instances) {
  auto const ids = benchdock({"run", "--filter", "accumulate_n/step", "--dry-run"}).out;
  EXPECT_EQ(std::ranges::count(ids, '\n'), 128);
  EXPECT_THAT(ids,
              HasSubstr("accumulate_n/step/order:replicated/size:128/inputs:1/method:add_n\n"));
}

TEST_F(AccumulateN, StepReportsWhatEachMethodHolds) {
  auto const document = measure({"check", "--filter", "accumulate_n/step", "--set",
                                 "order=reversed", "--set", "size=128", "--set", "inputs=300"});
  std::vector<double> buffers;
  for (auto const& result : document["results"]) {
    buffers.push_back(result["counters"].value("peak_bytes", 0.0) / 512);
  }
  EXPECT_THAT(buffers, testing::ElementsAre(301, 301, 3, 3));
}

}  // namespace
