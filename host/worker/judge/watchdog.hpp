// Ends a check that has gone round in circles. An unfair input can do that to honest code, and
// would otherwise cost the whole timeout.
#pragma once

#include <cmath>
#include <csignal>

#include "support/units.hpp"
#include "worker/runtime/clocks.hpp"

namespace benchdock::host {

/// Kills the worker if this thread uses too much time while the object lives.
class Watchdog {
 public:
  /// The limit allows for code that has been slow so far, and for a slow reference on large inputs.
  explicit Watchdog(std::size_t input_bytes) {
    Seconds const limit = Seconds(1) + 4 * Nanoseconds(clock_ns(CLOCK_THREAD_CPUTIME_ID)) +
                          Seconds(1e-5) * input_bytes;
    sigevent event{};
    event.sigev_signo = SIGKILL;
    itimerspec const setting{.it_value = {.tv_sec = std::lround(limit.count())}};
    is_set_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    if (is_set_) timer_settime(timer_, 0, &setting, nullptr);
  }
  Watchdog(Watchdog const&) = delete;
  Watchdog& operator=(Watchdog const&) = delete;
  ~Watchdog() {
    if (is_set_) timer_delete(timer_);
  }

 private:
  timer_t timer_{};
  bool is_set_ = false;
};

}  // namespace benchdock::host
