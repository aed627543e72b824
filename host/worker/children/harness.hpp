// The worker runtime's side of the programs extension.
#pragma once

#include "worker/children/program_run.hpp"

namespace benchdock::host {

/// Starts real programs, as their harnesses say.
ProgramHost& real_program_host();

/// Has the harness list the task's program. Throws Error.
Listing list_program(ProgramTask const& task);

bd_programs const& programs_table();

}  // namespace benchdock::host
