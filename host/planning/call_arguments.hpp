// An op's arguments, as they are typed on the command line.
#pragma once

#include "model/call.hpp"
#include "model/description.hpp"

namespace benchdock::host {

/// A YAML scalar or flow list, in which a name that ends in .npy stands for that file's tensor.
/// Throws InputError for text that does not fit the slot.
CallArgument read_argument(std::string const& text, SlotInfo const& slot);

}  // namespace benchdock::host
