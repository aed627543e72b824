// The exceptions that every layer may throw.
#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>

namespace benchdock::host {

/// Thrown when the user's request, manifest or file is wrong. Any other std::exception means that
/// the run itself failed.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An InputError whose message is a list of diagnostics, each starting with its source location.
struct DiagnosticError : InputError {
  using InputError::InputError;
};

/// Thrown once a stop has been requested, to unwind to the code that saves the finished results. It
/// does not derive from std::exception, so that error handlers do not catch it.
struct Stopped {};

inline void throw_if_stopped(std::stop_token const& stop) {
  if (stop.stop_requested()) throw Stopped{};
}

}  // namespace benchdock::host
