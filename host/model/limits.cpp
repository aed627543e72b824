// The supervisor holds a worker to this rule. A worker holds its program to it, since only the
// worker knows for how long that has been stopped.
#include "model/limits.hpp"

#include <fmt/format.h>

#include "support/quantity.hpp"

namespace benchdock::host {

char const* during(Phase phase) {
  return std::array{"while loading",   "during set-up", "during the check",
                    "while measuring", "while exiting", "during a probe"}
      .at(static_cast<std::size_t>(phase));
}

std::optional<Breach> find_breach(Limits const& limits, Phase phase, Seconds silence,
                                  std::int64_t memory_bytes) {
  if (limits.memory > 0 && memory_bytes > limits.memory) {
    return Breach{Status::crashed,
                  "used more than the memory limit of " + format_bytes(limits.memory)};
  }
  bool const is_slice = phase == Phase::measuring || phase == Phase::exiting ||
                        phase == Phase::probing ||
                        (limits.is_impatient && phase != Phase::setting_up);
  Seconds const limit(is_slice ? limits.timeout_seconds : limits.setup_timeout_seconds);
  if (silence < limit) return std::nullopt;
  return Breach{Status::timeout,
                fmt::format("no answer for the {} of {}", is_slice ? "timeout" : "setup_timeout",
                            duration_text(limit))};
}

}  // namespace benchdock::host
