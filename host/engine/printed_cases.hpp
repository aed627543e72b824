// Finds the cases of a program that prints its own figures.
#pragma once

#include "engine/measure/launcher.hpp"

namespace benchdock::host {

/// Runs the program once for each combination of its parameters. Throws InputError.
Listing list_printed_cases(Program const& program, WorkerSetup const& setup,
                           Settings const& settings, Runner& runner);

}  // namespace benchdock::host
