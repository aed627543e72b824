// Tests the views of tensors as Eigen arrays.
#include <gtest/gtest.h>

#include <benchdock/eigen.hpp>

namespace benchdock {
namespace {

TEST(AsEigen, ViewsAllElementsInPlace) {
  Array<double> const array({2, 3}, {1, 2, 3, 4, 5, 6});
  as_eigen(array) *= 2;
  EXPECT_EQ(array[5], 12);
  auto const view = as_eigen(Tensor<double const>(array));
  static_assert(std::is_same_v<decltype(view.data()), double const*>);
  EXPECT_EQ(view.sum(), 42);
}

TEST(AsEigen, ReadsTheSixteenBitTypes) {
  EXPECT_EQ(float{as_eigen(Array<Float16>({2}, {Float16(1.5F), Float16(2.0F)})).sum()}, 3.5F);
  EXPECT_EQ(float{as_eigen(Array<BFloat16>({2}, {BFloat16(1.5F), BFloat16(2.0F)})).sum()}, 3.5F);
}

TEST(AsEigenRows, HasTheLastAxisAsItsColumns) {
  Array<std::int32_t> const array({2, 1, 3}, {1, 2, 3, 4, 5, 6});
  auto const rows = as_eigen_rows(array);
  EXPECT_EQ(rows.rows(), 2);
  EXPECT_EQ(rows.cols(), 3);
  EXPECT_EQ(rows(1, 0), 4);
}

TEST(AsEigenRows, TakesScalarsAndEmptyTensors) {
  EXPECT_EQ(as_eigen_rows(Array<float>(Shape(), {7.0F}))(0, 0), 7);
  Array<float> const empty({4, 0});
  EXPECT_EQ(as_eigen_rows(empty).rows(), 4);
  EXPECT_EQ(as_eigen_rows(empty).size(), 0);
}

}  // namespace
}  // namespace benchdock
