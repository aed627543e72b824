// Describes the machine, for the `context` of a results file.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Returns a Context whose list of plugins is still empty. If no label is given, the label is the
/// git commit of the current folder, if there is one.
Context describe_machine(std::optional<std::string> const& label);

}  // namespace benchdock::host
