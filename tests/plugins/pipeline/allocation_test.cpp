// What tensors and stages allocate. A sanitizer has its own allocator, and checks for leaks itself.
#include <malloc.h>

#include "choose_fastest/choose.hpp"
#include "plugins/pipeline/elements.hpp"
#include "resampling/resample.hpp"

namespace pipeline {
namespace {

TEST(Memory, ATensorIsWrittenOverOnlyWhenNothingSharesIt) {
  Axes const shape{2, 3};
  auto whole = Tensor::zeros(DType::float32, shape);
  void const* const memory = whole.data();
  EXPECT_EQ(whole.reuse(DType::float32, shape), memory);
  auto row = whole.row(0);
  EXPECT_EQ(row.data(), memory);
  EXPECT_NE(whole.reuse(DType::float32, shape), memory);
  EXPECT_EQ(row, tensor<float>({3}, {0, 0, 0}));
}

TEST(Memory, AScalarLiesInsideItsTensor) {
  Tensor element;
  map(from_tensor_slices({Tensor::of(iota(0, 3))}), adding(1)).open()->next(&element);
  EXPECT_EQ(element.data(), &element);
}

TEST(Memory, DoesNotGrowWithTheElementsRead) {
  if (mallinfo2().uordblks == 0) GTEST_SKIP() << "the allocator keeps no count";
  auto const labels = repeat(range(4));
  choose_fastest::Branch const batches = [](Stream const& input) {
    return unbatch(batch(input, 7));
  };
  auto const stream = choose_fastest::branch(resampling::rejection_resample(labels, {{1, 2, 3, 4}}),
                                             {batches, batches});
  Drain drain(stream, {});
  auto const cursor = stream.open();
  drain.read(*cursor, 10'000);
  auto const before = mallinfo2().uordblks;
  ASSERT_EQ(drain.read(*cursor, 1'000'000), 1'000'000);
  EXPECT_LT(mallinfo2().uordblks, before + 16'384);
}

}  // namespace
}  // namespace pipeline
