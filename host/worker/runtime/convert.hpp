// Fits what a caller gives to an op's signature.
#pragma once

#include "worker/runtime/registry.hpp"

namespace benchdock::host {

/// The value as the slot's kind. Throws Error, naming the slot, if it cannot be that.
HeldValue convert(HeldValue const& value, Slot const& slot);

/// Such as "a list of tensors".
std::string type_text(Slot const& slot);

}  // namespace benchdock::host
