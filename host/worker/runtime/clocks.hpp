// Reads the kernel's times as nanoseconds.
#pragma once

#include <sys/time.h>

#include <ctime>

namespace benchdock::host {

inline double clock_ns(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return 1e9 * time.tv_sec + time.tv_nsec;
}

inline double timeval_ns(timeval const& time) { return 1e9 * time.tv_sec + 1e3 * time.tv_usec; }

}  // namespace benchdock::host
