// The exceptions that every layer may throw.
#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>

namespace benchdock::host {

/// The user's request, manifest or file is wrong. Any other exception is a failure of the run.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An InputError whose message is a list of diagnostics, each starting with its source location.
struct DiagnosticError : InputError {
  using InputError::InputError;
};

/// Thrown once a stop has been requested, to unwind to the code that saves the finished results.
/// It is no std::exception, so that handlers for errors let it pass.
struct Stopped {};

inline void throw_if_stopped(std::stop_token const& stop) {
  if (stop.stop_requested()) throw Stopped{};
}

}  // namespace benchdock::host
