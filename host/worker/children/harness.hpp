// The worker runtime's side of the programs extension.
#pragma once

#include "model/printout.hpp"
#include "worker/children/program_run.hpp"

namespace benchdock::host {

/// Starts real programs, as their harnesses say.
ProgramHost& real_program_host();

/// Has the harness list the task's program. If that prints its figures, the listing says only so,
/// and the program has not run. Throws Error.
Listing list_program(ProgramTask const& task);

/// The arguments are those of bd_printout. Throws Error.
std::vector<Figure> read_printout(Program const& of, std::int32_t purpose, char const* output_file,
                                  char const* errors_file);

bd_programs const& programs_table();

}  // namespace benchdock::host
