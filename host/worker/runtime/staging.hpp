// Copies of an argument's tensors in a device's memory.
#pragma once

#include "worker/runtime/output.hpp"

namespace benchdock::host {

/// A value like `value`, with room on the device for each tensor. One that is listed twice stays
/// one.
HeldValue allocate_staged(HeldValue const& value, Placement const& placement);

void upload_staged(bd_value const& value, bd_value const& staged, bd_device const& device);

/// Whether the device still holds what was uploaded.
bool matches_staged(bd_value const& value, bd_value const& staged, bd_device const& device);

}  // namespace benchdock::host
