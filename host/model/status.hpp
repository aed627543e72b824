// Enumerates the statuses that an instance can end with, and the clocks that can time it.
#pragma once

#include <array>

namespace benchdock::host {

enum class Status { ok, skipped, wrong, error, crashed, timeout };
constexpr auto names(Status /*tag*/) {
  return std::array{"ok", "skipped", "wrong", "error", "crashed", "timeout"};
}

constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::skipped;
}

/// The values are in the same order as the ABI's BD_CLOCK_ constants.
enum class ClockKind { wall, gpu, manual };
constexpr auto names(ClockKind /*tag*/) { return std::array{"wall", "gpu", "manual"}; }

template <class Enum>
constexpr char const* name_of(Enum value) {
  return names(value).at(static_cast<std::size_t>(value));
}

}  // namespace benchdock::host
