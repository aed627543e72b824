// Tells which file's code lies at an address of a traced process, and sets breakpoints in it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "reach/trace.hpp"

namespace benchdock::host {

struct CodeMap {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t offset = 0;  // in the file
  bool is_shared = false;
  std::string path;
};

/// Returns the process's executable mappings of files.
std::vector<CodeMap> code_maps_of(pid_t thread);

/// Sets those that lie within the mapping, and returns whether it could.
bool set_breakpoints(pid_t thread, CodeMap const& map, std::set<std::uint64_t> const& offsets);

/// Returns the address of the breakpoint that the thread has stopped at, if it was one.
std::optional<std::uint64_t> breakpoint_behind(pid_t thread);

/// Puts the file's own instruction back, and has the thread run it. Returns false if that is itself
/// a breakpoint.
bool remove_breakpoint(pid_t thread, CodeMap const& map, std::uint64_t address);

}  // namespace benchdock::host
