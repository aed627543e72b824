// Converts between the SDK's values and those of the pipeline library, which does not depend on the
// SDK.
#pragma once

#include <benchdock/stream.hpp>

#include "common/pipeline/function.hpp"
#include "common/pipeline/stream.hpp"

namespace bridge {

pipeline::DType from_sdk(benchdock::DType dtype);
benchdock::DType to_sdk(pipeline::DType dtype);

/// Returns a view of the tensor. A scalar is stored inside the Tensor, so its view is valid only
/// until the Tensor is moved or destroyed.
benchdock::AnyTensor to_sdk(pipeline::Tensor const& tensor);

/// Wraps the elements without copying them. They must outlive the result and its copies.
pipeline::Tensor borrow(benchdock::AnyTensor const& tensor);
pipeline::Tuple borrow(benchdock::TensorList<benchdock::AnyTensor> const& tensors);

/// Copies the elements, reusing the memory of `to` if possible.
void assign(pipeline::Tensor& to, benchdock::AnyTensor const& from);

pipeline::Stream from_sdk(benchdock::Stream const& stream);
/// `names` gives names to the leading parts.
benchdock::Stream to_sdk(pipeline::Stream const& stream,
                         std::vector<std::string> const& names = {});

/// Wraps a function on tensors. Its error messages are prefixed with `name`.
pipeline::Opaque from_sdk(benchdock::Function const& function, std::string name);

}  // namespace bridge
