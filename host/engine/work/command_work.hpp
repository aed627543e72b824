// What other parts of the engine must know of commands.
#pragma once

#include "model/plan.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

CommandCase const& command_of(Instance const& instance, PluginInfo const& plugin);

/// In a comparison, a command that must keep its output is wrong if that differs from the
/// baseline's.
void compare_outputs(Group const& group, std::vector<Samples>& samples);

}  // namespace benchdock::host
