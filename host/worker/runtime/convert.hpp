// Converts a caller's values to the kinds in an op's signature.
#pragma once

#include "worker/runtime/registry.hpp"

namespace benchdock::host {

/// Returns the value converted to the slot's kind. Throws Error, naming the slot, if it cannot be.
HeldValue convert(HeldValue const& value, Slot const& slot);

/// Returns the slot's type in words, such as "a list of tensors".
std::string type_text(Slot const& slot);

}  // namespace benchdock::host
