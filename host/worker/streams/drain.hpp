// Reads an op's output stream into tensors, for `benchdock call`.
#pragma once

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Reads up to `take` elements. Returns, for each part of the stream, a tensor that stacks the
/// elements, or a list if their shapes may differ. An unnamed part is called `name`, or `name.N` if
/// there are several parts.
Named<HeldValue> drain_stream(std::string const& name, bd_value const& value,
                              std::optional<std::int64_t> take);

}  // namespace benchdock::host
