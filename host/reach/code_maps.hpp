// Tells which file's code lies at an address of a traced process, and sets breakpoints in it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "reach/trace.hpp"
#include "support/mappings.hpp"

namespace benchdock::host {

/// Returns the process's executable mappings of files.
std::vector<MemoryMap> code_maps_of(pid_t thread);

/// Sets those that lie within the mapping, and returns whether it could.
bool set_breakpoints(pid_t thread, MemoryMap const& map, std::set<std::uint64_t> const& offsets);

/// Returns the address of the breakpoint that the thread has stopped at, if it was one.
std::optional<std::uint64_t> breakpoint_behind(pid_t thread);

/// Puts the file's own instruction back, and has the thread run it. Returns false if that is itself
/// a breakpoint.
bool remove_breakpoint(pid_t thread, MemoryMap const& map, std::uint64_t address);

}  // namespace benchdock::host
