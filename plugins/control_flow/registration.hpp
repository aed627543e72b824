// Declares the functions that register the plugin's ops and cases with the SDK.
#pragma once

#include <benchdock/plugin.hpp>

namespace control_flow {

void add_while_loop(benchdock::Plugin& plugin);
void add_map_fn(benchdock::Plugin& plugin);
/// Registers cond and switch_case.
void add_choices(benchdock::Plugin& plugin);

/// Registers identity, add, multiply, square, less, transpose, tanh and cast.
void add_small_ops(benchdock::Plugin& plugin);

void add_cases(benchdock::Plugin& plugin);

}  // namespace control_flow
