// The worker runtime's side of the streams extension: its function table for plugins, and the
// conversions that make streams and functions.
#pragma once

#include <benchdock/abi_streams.h>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

bd_streams const& streams_table();

/// Copies the tensors, and returns a stream of their slices along the first axis.
HeldValue slice_tensors(std::span<bd_value const> tensors);

/// Returns a function value that calls the op. If the op takes a tensor and the function is given a
/// stream, the function returns a stream of the op's results for each element.
HeldValue op_as_function(std::string const& op);

}  // namespace benchdock::host
