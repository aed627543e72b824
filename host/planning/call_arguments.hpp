// An op's arguments, as they are typed on the command line.
#pragma once

#include "worker/runtime/registry.hpp"

namespace benchdock::host {

/// A YAML scalar or flow list, in which a name that ends in .npy stands for that file's tensor.
/// Throws InputError for text or a file that cannot be read.
HeldValue read_argument(std::string const& text, Slot const& slot, Path const& folder);

}  // namespace benchdock::host
