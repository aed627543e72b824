// The program's exit codes. docs/reference/command-line.md says what each one means.
#pragma once

namespace benchdock::host {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_regressed = 3;
inline constexpr int exit_undecided = 4;
inline constexpr int exit_signal_base = 128;

}  // namespace benchdock::host
