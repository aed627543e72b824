// Error handling: failures are exceptions inside a plugin, and statuses across the C boundary.
#pragma once

#include <benchdock/abi.h>

#include <stdexcept>
#include <string>
#include <utility>

// Every SDK header gives its names hidden visibility, because g++ would otherwise share their
// static variables between plugins.
#pragma GCC visibility push(hidden)
namespace benchdock {

/// The exception that the SDK throws. Let it propagate out of the case or the implementation, and
/// the worker runtime will report it.
class Error : public std::runtime_error {
 public:
  Error(bd_status status, std::string const& message)
      : std::runtime_error(message), status_(status) {}
  bd_status status() const { return status_; }

 private:
  bd_status status_;
};

namespace detail {

/// The worker runtime's function table, set when the plugin is loaded.
inline bd_host const* host = nullptr;

/// The plugin's own name, set at the same time. It is empty in the worker runtime's copy of the
/// SDK.
inline char const* plugin_name = "";

/// Returns an op's name as plugin.op. A name with no dot is that of an op of this plugin.
inline std::string in_full(std::string const& op) {
  return *plugin_name == '\0' || op.find('.') != std::string::npos ? op : plugin_name + ("." + op);
}

template <class>
inline constexpr bool never = false;

#ifdef __cpp_exceptions

[[noreturn, gnu::cold]] inline void raise(bd_status status, std::string const& message) {
  throw Error(status, message);
}

inline bool has_failed() { return false; }

/// Runs a callback on behalf of the worker runtime, and turns any exception into a status.
template <class Function>
bd_status guard(Function&& function) noexcept {
  try {
    function();
    return BD_OK;
  } catch (Error const& error) {
    return host->fail(error.status(), error.what());
  } catch (std::exception const& error) {
    return host->fail(BD_ERROR, error.what());
  } catch (...) {
    return host->fail(BD_ERROR, "threw something that is not a std::exception");
  }
}

#else  // Without exceptions, the first failure is stored until the callback returns.

inline thread_local bd_status pending = BD_OK;
inline thread_local std::string pending_message;

inline void raise(bd_status status, std::string const& message) {
  if (pending != BD_OK) return;
  pending = status;
  pending_message = message;
}

inline bool has_failed() { return pending != BD_OK; }

template <class Function>
bd_status guard(Function&& function) noexcept {
  if (!has_failed()) function();
  return has_failed() ? host->fail(std::exchange(pending, BD_OK), pending_message.c_str()) : BD_OK;
}

#endif

/// Checks the status from a function of the C boundary, and raises its error unless it is BD_OK.
inline bool succeeded(bd_status status) {
  if (status != BD_OK) raise(status, host->message());
  return status == BD_OK;
}

}  // namespace detail
}  // namespace benchdock
#pragma GCC visibility pop
