// Views of tensors as Eigen arrays. Optional: the only SDK header that needs Eigen.
#pragma once

#include <Eigen/Core>
#include <benchdock/tensor.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {
namespace detail {

template <class T>
using EigenScalar =
    std::conditional_t<std::is_same_v<T, Float16>, Eigen::half,
                       std::conditional_t<std::is_same_v<T, BFloat16>, Eigen::bfloat16, T>>;

template <class T, int Columns, int Order>
auto eigen_map(T* data, Eigen::Index rows, Eigen::Index columns) {
  using Scalar = EigenScalar<std::remove_const_t<T>>;
  using Plain = Eigen::Array<Scalar, Eigen::Dynamic, Columns, Order>;
  using Map = Eigen::Map<std::conditional_t<std::is_const_v<T>, Plain const, Plain>>;
  return Map(reinterpret_cast<typename Map::PointerArgType>(data), rows, columns);
}

}  // namespace detail

/// Views all of a tensor's elements as one column.
template <class T>
auto as_eigen(Tensor<T> const& tensor) {
  return detail::eigen_map<T, 1, Eigen::ColMajor>(tensor.data(),
                                                  static_cast<Eigen::Index>(tensor.size()), 1);
}

/// Views a tensor as a matrix: the last axis gives the columns, and the other axes together give
/// the rows.
template <class T>
auto as_eigen_rows(Tensor<T> const& tensor) {
  Shape const shape = tensor.shape();
  Shape const leading = shape.empty() ? shape : Shape(shape.data(), shape.size() - 1);
  return detail::eigen_map<T, Eigen::Dynamic, Eigen::RowMajor>(
      tensor.data(), static_cast<Eigen::Index>(leading.count()), shape.empty() ? 1 : shape.back());
}

}  // namespace benchdock
#pragma GCC visibility pop
