// The parts of the plugin that use the SDK.
#pragma once

#include <benchdock/plugin.hpp>

namespace control_flow {

/// while_loop, map_fn, cond and switch_case.
void add_control_ops(benchdock::Plugin& plugin);

/// identity, add, multiply, square, less, transpose, tanh and cast.
void add_small_ops(benchdock::Plugin& plugin);

void add_cases(benchdock::Plugin& plugin);

}  // namespace control_flow
