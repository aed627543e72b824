// Looks for calls of an allocator's own interface, and for allocators that are built into a plugin.
#include "engine/sources/own_allocator.hpp"

#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// These are the entry points of jemalloc, tcmalloc, mimalloc, oneTBB and rpmalloc.
constexpr char const* native_functions[] = {"mallocx",         "je_malloc",
                                            "je_mallocx",      "tc_malloc",
                                            "tc_new",          "mi_malloc",
                                            "mi_zalloc",       "mi_calloc",
                                            "mi_new",          "mi_new_n",
                                            "mi_heap_malloc",  "mi_malloc_aligned",
                                            "scalable_malloc", "scalable_aligned_malloc",
                                            "rpmalloc"};

std::string own_allocator_of(ElfFile const& elf, double allocations) {
  auto const imported = elf.imported_symbols();
  bool const is_plugin = elf.is_plugin();
  auto const defined = is_plugin ? elf.defined_symbols() : std::set<std::string>{};
  for (std::string const name : native_functions) {
    if (imported.contains(name) || defined.contains(name)) return "allocates with " + name;
  }
  if (defined.contains("malloc")) return "has its own malloc";
  // _Znwm and _Znam are operator new and new[]. A stripped plugin lists no definitions, so one that
  // is C++ (it imports the exception handler) but does not import operator new is taken to have its
  // own. That matters only if nothing was counted: one that calls malloc, as a static libstdc++'s
  // does, is counted rightly.
  bool const has_own_new =
      defined.contains("_Znwm") || defined.contains("_Znam") ||
      (is_plugin && imported.contains("__gxx_personality_v0") && !imported.contains("_Znwm"));
  return has_own_new && allocations < 1 ? "has its own operator new" : "";
}

}  // namespace

std::string find_own_allocator(std::vector<Path> const& files, double allocations) {
  for (auto const& file : files) {
    try {
      auto const found = own_allocator_of(ElfFile(file), allocations);
      if (!found.empty()) return file.string() + " " + found + ", which the counter cannot see";
    } catch (InputError const&) {
      continue;  // A library may have been removed since it was loaded.
    }
  }
  return {};
}

std::string find_static_program(std::vector<Path> const& files) {
  for (auto const& file : files) {
    if (is_executable(file) && ElfFile(file).interpreter().empty())
      return file.filename().string() + " is linked statically, so it cannot load the counter";
  }
  return {};
}

}  // namespace benchdock::host
