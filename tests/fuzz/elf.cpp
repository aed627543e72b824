// Inspects arbitrary bytes as a plugin's file. The only allowed failure is an InputError.
#include <sys/mman.h>

#include "planning/catalog/inspect.hpp"
#include "support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  Descriptor file(memfd_create("plugin", 0));
  write_all(file.get(), bytes);
  try {
    ElfFile const elf(std::move(file));
    inspect_plugin(elf);
    elf.exported_symbols();
  } catch (InputError const&) {
    return 0;
  }
  return 0;
}
