// Converts between the SDK's values and the pipeline library's, which knows nothing of the SDK.
#pragma once

#include <benchdock/stream.hpp>

#include "common/pipeline/function.hpp"
#include "common/pipeline/stream.hpp"

namespace bridge {

pipeline::DType from_sdk(benchdock::DType dtype);
benchdock::DType to_sdk(pipeline::DType dtype);

/// A view; of a scalar, it lasts only while the tensor stays where it is.
benchdock::AnyTensor to_sdk(pipeline::Tensor const& tensor);

/// Shares the elements, which must outlive it and its copies.
pipeline::Tensor borrow(benchdock::AnyTensor const& tensor);
pipeline::Tuple borrow(benchdock::TensorList<benchdock::AnyTensor> const& tensors);

/// Copies the elements, into the memory that `to` has if it can.
void assign(pipeline::Tensor& to, benchdock::AnyTensor const& from);

pipeline::Stream from_sdk(benchdock::Stream const& stream);
/// `names` are those of the first parts.
benchdock::Stream to_sdk(pipeline::Stream const& stream,
                         std::vector<std::string> const& names = {});

/// A function on tensors. Its errors start with `name`.
pipeline::Opaque from_sdk(benchdock::Function const& function, std::string name);

}  // namespace bridge
