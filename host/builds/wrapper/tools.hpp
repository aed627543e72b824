// Fills the `tools` folder of a build with its wrappers and the SDK.
#pragma once

#include "builds/wrapper/wrapper.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// Returns the variables with which a build system finds those tools. Throws InputError.
Environment install_tools(WrapperSettings const& settings);

}  // namespace benchdock::host
