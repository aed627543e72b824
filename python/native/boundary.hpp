// Reaches the worker runtime through the C boundary, and carries failures across it in both
// directions.
#pragma once

#include <benchdock/abi_loaders.h>
#include <pybind11/pybind11.h>

namespace benchdock::python {

namespace py = pybind11;

/// These are set when the module is imported.
inline bd_host const* host = nullptr;
inline bd_loaders const* loaders = nullptr;
/// True while this process serves as a worker.
inline bool is_worker = false;

void open_runtime();

/// A status of this module's own, for what the command line would refuse with exit code 2.
inline constexpr bd_status bad_input = -1;

/// Raises the exception of benchdock.errors that stands for the status.
[[noreturn]] void raise_status(bd_status status, std::string const& message);

inline void require_ok(bd_status status) {
  if (status != BD_OK) raise_status(status, host->message());
}

/// Calls a function of the worker runtime that may take long, or call back into Python.
template <class Function, class... Arguments>
auto unlocked(Function function, Arguments... arguments) {
  py::gil_scoped_release const release;
  return function(arguments...);
}

/// Reports the exception that is being handled to the worker runtime.
bd_status fail_with_current_exception() noexcept;

/// Runs a callback's Python code, on whichever thread the worker runtime calls it.
template <class Body>
bd_status guarded(Body const& body) noexcept {
  py::gil_scoped_acquire const lock;
  try {
    return body();
  } catch (...) {
    return fail_with_current_exception();
  }
}

/// These add each part of the module.
void add_calls(py::module_& module);
void add_plugins(py::module_& module);

}  // namespace benchdock::python
