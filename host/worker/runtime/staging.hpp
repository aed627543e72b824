// Copies of an argument's tensors in a device's memory.
#pragma once

#include "worker/runtime/output.hpp"

namespace benchdock::host {

/// Returns a value shaped like `value`, with uninitialised device memory for each tensor. A tensor
/// that is listed twice is allocated once.
HeldValue allocate_staged(HeldValue const& value, Placement const& placement);

void upload_staged(bd_value const& value, bd_value const& staged, bd_device const& device);

/// Returns whether the tensors of `staged`, on the device, still equal those of `value`.
bool matches_staged(bd_value const& value, bd_value const& staged, bd_device const& device);

}  // namespace benchdock::host
