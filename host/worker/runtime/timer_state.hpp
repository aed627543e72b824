// Tells the profiler, which reads this process's memory from outside, whether the work is being
// timed.
#pragma once

#include <cstdint>

namespace benchdock::host {

/// A timer's state is 0 between slices, odd while it runs, and otherwise even.
enum : std::int64_t { timer_idle = 0, timer_running = 1, timer_paused = 2 };

inline std::int64_t volatile own_timer = timer_idle;
/// While a program runs, this points to the state of that program's timer.
inline std::int64_t const volatile* volatile current_timer = &own_timer;

}  // namespace benchdock::host
