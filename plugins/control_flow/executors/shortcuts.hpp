// Quicker ways through the loops of a compiled program, which `optimize` adds.
#pragma once

#include <span>

#include "control_flow/executors/program.hpp"

namespace control_flow {

/// Gives a shortcut to each loop that can be folded, or else run as machine code.
void add_shortcuts(Program& program);

/// Returns a function that runs the loop to its end. `loop` starts with the jump to its test, and
/// its targets count from there. The function is empty if the loop does more than arithmetic on
/// scalars, or if this system cannot run the code.
Shortcut to_machine_code(std::span<Instruction const> loop);

}  // namespace control_flow
