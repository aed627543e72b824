// The exit codes, and the errors that end a command with one of them.
#pragma once

#include <stdexcept>
#include <string>

namespace benchdock::host {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_regressed = 3;
inline constexpr int exit_signal_base = 128;

/// A bad command line, manifest or file: exit code 2. Any other exception gives 1.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One whose lines each start with their own place.
struct DiagnosticError : InputError {
  using InputError::InputError;
};

/// Unwinds to whoever can save what was finished. No std::exception, so that nothing else takes it.
struct Interrupted {
  int signal;
};

}  // namespace benchdock::host
