// Decides whether an implementation's timed calls were cheaper than its calls on unseen inputs.
#pragma once

#include <optional>
#include <span>

#include "model/audit.hpp"

namespace benchdock::host {

/// Medians, over the calls that show the difference.
struct SkippedWork {
  double unseen_ns = 0;
  double repeated_ns = 0;
};

/// Each cost is that of a single call, so one outlier proves nothing. With `is_final` false, only a
/// difference that no hardware explains counts. `is_threaded` allows for more noise.
std::optional<SkippedWork> find_skipped_work(std::span<AuditedCall const> calls, bool is_threaded,
                                             bool is_final);

/// Returns whether most calls on unseen inputs were dearer than the timed ones, but are too few to
/// show that this is no chance.
bool needs_more_calls(std::span<AuditedCall const> calls, bool is_threaded);

}  // namespace benchdock::host
