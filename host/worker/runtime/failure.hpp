// Carries failures over the C boundary. Inside the worker runtime a failure is a benchdock::Error;
// it crosses the boundary as a status, with a message that is stored for the thread.
#pragma once

#include <benchdock/error.hpp>
#include "model/status.hpp"

namespace benchdock::host {

/// These store and return this thread's last failure message. They implement bd_host.fail and
/// bd_host.message.
bd_status keep_failure(bd_status status, char const* message) noexcept;
char const* last_failure() noexcept;

[[noreturn]] void raise_error(std::string const& message);

/// Throws Error for a status that a plugin's callback returned. The message is `prefix` followed by
/// the thread's last failure message.
[[noreturn]] void raise_failure(bd_status status, std::string const& prefix = {});

inline void require_ok(bd_status status) {
  if (status != BD_OK) raise_failure(status);
}

/// Runs `body`, and turns an exception into a status and a stored message. Functions that plugins
/// call use it, since no exception may cross the C boundary.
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

/// Dereferences a pointer that a plugin has passed.
template <class T>
T& given(T* pointer) {
  if (pointer == nullptr) raise_error("a null pointer was given to the worker runtime");
  return *pointer;
}

inline char const* or_empty(char const* text) { return text != nullptr ? text : ""; }

/// Returns the status of an instance whose case has failed with `status`.
inline Status status_after(bd_status status) {
  return status == BD_SKIPPED ? Status::skipped
         : status == BD_WRONG ? Status::wrong
                              : Status::error;
}

}  // namespace benchdock::host
