// A module lies under the prefix of the running program.
#include "support/modules.hpp"

#include <dlfcn.h>

#include "support/files.hpp"
#include "support/machine.hpp"

namespace benchdock::host {

void* load_module(std::string const& name, char const* entry) {
  auto const path = install_prefix() / "lib/benchdock" / (name + ".so");
  // If OMP_PROC_BIND is set, OpenMP's runtime pins the thread that loads it to one CPU.
  auto const cpus = allowed_cpus();
  void* const module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  set_affinity(cpus);
  void* const address = module != nullptr ? ::dlsym(module, entry) : nullptr;
  if (address == nullptr)
    throw std::runtime_error(std::string("cannot load a part of benchdock: ") + ::dlerror());
  return address;
}

}  // namespace benchdock::host
