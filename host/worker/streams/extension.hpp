// The host's side of the streams extension: what it offers plugins, and what it converts for them.
#pragma once

#include <benchdock/abi_streams.h>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

bd_streams const& streams_table();

/// A stream of the slices of a copy of these tensors, along their first axis.
HeldValue slice_tensors(std::span<bd_value const> tensors);

/// An op as a function. Given a stream where it wants a tensor, it gives a stream of its results.
HeldValue op_as_function(std::string const& op);

}  // namespace benchdock::host
