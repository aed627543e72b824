// An op's outputs as JSON.
#pragma once

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// {"NAME": nested lists}. JSON has no words for them, so "nan", "inf" and "-inf" are text.
std::string outputs_as_json(Named<HeldValue> const& outputs);

}  // namespace benchdock::host
