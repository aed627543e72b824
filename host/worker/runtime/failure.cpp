// Stores the message of each thread's last failure.
#include "worker/runtime/failure.hpp"

#include <cstring>
#include <iterator>

namespace benchdock::host {
namespace {

// This is a plain array with no destructor, because a plugin may still fail while its thread or the
// process is ending.
thread_local char failure_text[4096];

}  // namespace

bd_status keep_failure(bd_status status, char const* message) noexcept {
  auto const length = strnlen(or_empty(message), sizeof failure_text - 1);
  std::memmove(failure_text, or_empty(message), length);
  failure_text[length] = '\0';
  return status;
}

char const* last_failure() noexcept { return failure_text; }

void raise_error(std::string const& message) { throw Error(BD_ERROR, message); }

void raise_failure(bd_status status, std::string const& prefix) {
  std::string const message =
      failure_text[0] != '\0' ? failure_text
                              : "it returned status " + std::to_string(status) + " with no message";
  failure_text[0] = '\0';
  throw Error(status == BD_SKIPPED || status == BD_WRONG ? status : BD_ERROR,
              message.starts_with(prefix) ? message : prefix + message);
}

}  // namespace benchdock::host
