// The module benchdock._runtime. Like a plugin, it links nothing of benchdock's.
#include "boundary.hpp"

#include <dlfcn.h>

namespace benchdock::python {

void open_runtime() {
  auto const prefix = py::module_::import("benchdock._paths").attr("PREFIX");
  auto const path = py::module_::import("os").attr("fsencode")(prefix).cast<std::string>() +
                    "/lib/benchdock/in_process.so";
  void* const library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = library != nullptr ? ::dlsym(library, BD_GET_HOST) : nullptr;
  if (entry == nullptr)
    throw py::import_error(std::string("cannot load the worker runtime: ") + ::dlerror());
  host = reinterpret_cast<bd_get_host*>(entry)();
  loaders = static_cast<bd_loaders const*>(host->get_extension(BD_LOADERS_ID));
}

void raise_status(bd_status status, std::string const& message) {
  auto const error =
      py::module_::import("benchdock.errors").attr("from_status")(status, py::bytes(message));
  PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  throw py::error_already_set();
}

bd_status fail_with_current_exception() noexcept {
  try {
    try {
      throw;
    } catch (py::error_already_set const& error) {
      auto const outcome =
          py::module_::import("benchdock.errors")
              .attr("to_status")(error.value(), error.trace() ? error.trace() : py::none())
              .cast<std::pair<bd_status, std::string>>();
      return host->fail(outcome.first, outcome.second.c_str());
    }
  } catch (std::exception const& error) {
    return host->fail(BD_ERROR, error.what());
  }
}

}  // namespace benchdock::python

PYBIND11_MODULE(_runtime, module) {
  benchdock::python::open_runtime();
  benchdock::python::add_calls(module);
  benchdock::python::add_plugins(module);
}
