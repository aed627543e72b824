// The description of the machine and the plugins that goes with results.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Without plugins. With no label given, it is the git commit of the current folder, if any.
Context describe_machine(std::optional<std::string> const& label);

}  // namespace benchdock::host
