// Failures on the host's side of the C boundary: benchdock::Error within, a status across.
#pragma once

#include <benchdock/error.hpp>

namespace benchdock::host {

/// bd_host.fail and bd_host.message.
bd_status keep_failure(bd_status status, char const* message) noexcept;
char const* last_failure() noexcept;

[[noreturn]] void raise_error(std::string const& message);

/// Throws the failure that a plugin's callback returned, after `prefix`.
[[noreturn]] void raise_failure(bd_status status, std::string const& prefix = {});

inline void require_ok(bd_status status) {
  if (status != BD_OK) raise_failure(status);
}

/// Runs the body of a function that a plugin calls.
template <class Body>
bd_status guarded(Body&& body) noexcept {
  try {
    body();
    return BD_OK;
  } catch (Error const& error) {
    return keep_failure(error.status(), error.what());
  } catch (std::bad_alloc const&) {
    return keep_failure(BD_ERROR, "out of memory");
  } catch (std::exception const& error) {
    return keep_failure(BD_ERROR, error.what());
  }
}

inline char const* or_empty(char const* text) { return text != nullptr ? text : ""; }

}  // namespace benchdock::host
