// An acceptance lets one deliberate change through the gate: `b/Parse 1.6x validates its input`.
#pragma once

#include <variant>

#include "model/metric.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

inline constexpr std::string_view trailer_key = "Benchdock-Accept";

/// How many times as bad as on the baseline a metric may become.
struct FactorLimit {
  double factor = 1;
};

/// The value that a metric may reach. If `unit` is empty, it is in the metric's own.
struct ValueLimit {
  double value = 0;
  std::string unit;
};

using AcceptedLimit = std::variant<FactorLimit, ValueLimit, Verdict>;

struct Acceptance {
  std::string glob;
  std::string metric = time_name;
  AcceptedLimit limit;
  std::string reason;
};

/// Reads `GLOB LIMIT REASON`. Throws InputError, whose message gives only the cause.
Acceptance read_acceptance(std::string_view text);

/// Returns the text of each trailer in a commit's message. A trailer may stand on any line, since
/// squashing commits moves it there, and goes on over lines that are indented further.
std::vector<std::string> trailers_in(std::string_view message);

}  // namespace benchdock::host
