// NumPy's .npy files: versions 1 to 3, of booleans, integers and reals, in any byte or axis order.
#pragma once

#include "support/files.hpp"
#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Each throws InputError, naming the file.
HeldValue read_npy(Path const& path);
HeldValue parse_npy(std::string_view bytes, std::string const& name);

/// NumPy has no bfloat16, so that is written as the float32 of the same value.
std::string write_npy(AnyTensor const& tensor);

}  // namespace benchdock::host
