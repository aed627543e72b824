// Finds the source lines and the inlined functions at an address, from a file's DWARF.
#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <optional>
#include <set>

#include "profiler/mapped_elf.hpp"

namespace benchdock::host {

struct SourceFrame {
  std::string function;  // a plain name, or empty if the debug information has none
  std::string file;
  std::int64_t line = 0;
};

class DebugInfo {
 public:
  explicit DebugInfo(Path const& file);

  /// Returns the function that holds the address, and then those inlined into it, each with its own
  /// line. The result is empty if there is no debug information for the address.
  std::vector<SourceFrame> frames_at(std::uint64_t address);

  /// Returns the symbols of the functions that are inlined in the one at the address, or their bare
  /// names where the debug information has no more.
  std::set<std::string> inlined_at(std::uint64_t address);

 private:
  /// Maps the end of each address range to its start and its entry.
  using Ranges = std::map<std::uint64_t, std::pair<std::uint64_t, Dwarf_Die>>;

  static void add_ranges(Dwarf_Die entry, Ranges& ranges);
  static std::optional<Dwarf_Die> find_in(Ranges const& ranges, std::uint64_t address);
  std::optional<Dwarf_Die> function_at(std::uint64_t address);
  void add_functions(Dwarf_Die parent, int depth);

  ElfHandle elf_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, ::dwarf_end};
  Ranges units_;
  Ranges functions_;  // those of the units in `read_units_`
  std::set<Dwarf_Off> read_units_;
};

}  // namespace benchdock::host
