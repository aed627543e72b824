// The limits on one worker's work, and the one rule that says when work has passed them.
#pragma once

#include <optional>

#include "model/status.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// What a worker is doing. The phase selects the timeout, and is named in a worker failure. A
/// probe is a check on an input that may be unfair, so a failure there is not held against the
/// code.
enum class Phase { loading, setting_up, checking, measuring, exiting, probing };
constexpr auto names(Phase /*tag*/) {
  return std::array{"loading", "set-up", "check", "measuring", "exit", "probe"};
}

/// Returns words such as "while measuring".
char const* during(Phase phase);

struct Limits {
  double timeout_seconds = 1e9;        // for one slice, and for exiting
  double setup_timeout_seconds = 1e9;  // for loading, a set-up or a check
  std::int64_t memory = 0;             // in bytes; 0 for no limit
  bool is_impatient = false;           // loading and each step of a check get only `timeout`
};

struct Breach {
  Status status;
  std::string cause;
};

/// `silence` is how long the work has gone without an answer in that phase.
std::optional<Breach> find_breach(Limits const& limits, Phase phase, Seconds silence,
                                  std::int64_t memory_bytes = 0);

}  // namespace benchdock::host
