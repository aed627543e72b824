// Reads a stream that an op gave into tensors, for `benchdock call`.
#pragma once

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Up to `take` elements: for each part, a tensor that stacks them, or a list if their shapes may
/// differ. A part with no name of its own is `name`, or `name.N` among several.
Named<HeldValue> drain_stream(std::string const& name, bd_value const& value,
                              std::optional<std::int64_t> take);

}  // namespace benchdock::host
