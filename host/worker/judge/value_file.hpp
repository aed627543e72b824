// Passes values from one worker to another through a file. Both are of one build and one machine,
// so the format has no version and no byte order.
#pragma once

#include "support/files.hpp"
#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Writes a value that holds no stream or function. The file appears whole or not at all.
void save_value(Path const& file, bd_value const& value);

/// Returns a name for a file about the value, or nothing if it holds a stream or a function.
std::optional<std::string> digest_of(bd_value const& value);

/// Returns nothing if the file is missing.
std::optional<HeldValue> load_value(Path const& file);

}  // namespace benchdock::host
