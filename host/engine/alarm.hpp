// Ends a request whose budget has run out.
#pragma once

#include <thread>

#include "support/units.hpp"

namespace benchdock::host {

/// Asks for a stop when the caller does, or when the time is up. It polls the caller's token, which
/// a signal handler may set, and which must therefore have no callbacks.
class Alarm {
 public:
  Alarm(std::stop_token caller, Seconds time)
      : timer_([this, caller = std::move(caller),
                end = Clock::now() + time](std::stop_token const& cancelled) {
          while (!cancelled.stop_requested() && !caller.stop_requested() && Clock::now() < end)
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
          source_.request_stop();
        }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread timer_;
};

}  // namespace benchdock::host
