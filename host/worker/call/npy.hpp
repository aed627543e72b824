// Reads and writes NumPy's .npy files. It reads versions 1 to 3, holding booleans, integers or
// reals, in any byte order or axis order.
#pragma once

#include "support/files.hpp"
#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// These read a tensor from a file, or from its bytes. Both throw InputError, naming the file.
HeldValue read_npy(Path const& path);
HeldValue parse_npy(std::string_view bytes, std::string const& name);

/// Returns the bytes of a .npy file. NumPy has no bfloat16, so such a tensor is written as float32.
std::string write_npy(AnyTensor const& tensor);

}  // namespace benchdock::host
