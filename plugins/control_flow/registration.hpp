// The parts of the plugin that use the SDK.
#pragma once

#include <benchdock/plugin.hpp>

namespace control_flow {

void add_while_loop(benchdock::Plugin& plugin);
void add_map_fn(benchdock::Plugin& plugin);
/// cond and switch_case.
void add_choices(benchdock::Plugin& plugin);

/// identity, add, multiply, square, less, transpose, tanh and cast.
void add_small_ops(benchdock::Plugin& plugin);

void add_cases(benchdock::Plugin& plugin);

}  // namespace control_flow
