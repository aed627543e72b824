// Reads what a process has mapped into its memory.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace benchdock::host {

struct MemoryMap {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t offset = 0;  // in the file
  bool is_writable = false;
  bool is_executable = false;
  bool is_shared = false;
  std::string path;  // or a name such as [vdso]; it is empty for anonymous memory
};

/// Returns the mappings by ascending address. There are none if the process has gone.
std::vector<MemoryMap> memory_maps_of(pid_t process);

}  // namespace benchdock::host
