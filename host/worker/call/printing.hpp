// Prints an op's outputs as JSON.
#pragma once

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Returns an object that maps each output's name to its value, with tensors as nested lists. JSON
/// has no non-finite numbers, so those become the strings "nan", "inf" and "-inf".
std::string outputs_as_json(Named<HeldValue> const& outputs);

}  // namespace benchdock::host
