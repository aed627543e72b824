// Serves the loaders extension of the C boundary.
#pragma once

#include <benchdock/abi_loaders.h>

namespace benchdock::host {

bd_loaders const& loaders_table();

}  // namespace benchdock::host
