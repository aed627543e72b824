// For the benchmarks that bound their own memory.
#pragma once

#include <sys/resource.h>

/// The most that this process has had resident.
inline double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}
