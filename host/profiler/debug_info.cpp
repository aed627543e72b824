// libdw's own search for an address walks a whole unit each time, so each unit is indexed once
// here.
#include "profiler/debug_info.hpp"

#include <dwarf.h>

#include "profiler/symbol_table.hpp"

namespace benchdock::host {
namespace {

constexpr int max_nesting = 64;

std::string text_or_empty(char const* text) { return text != nullptr ? text : ""; }

std::string symbol_of(Dwarf_Die& entry) {
  Dwarf_Attribute attribute{};
  return text_or_empty(
      ::dwarf_formstring(::dwarf_attr_integrate(&entry, DW_AT_linkage_name, &attribute)));
}

std::string function_name_of(Dwarf_Die& entry) {
  auto const symbol = symbol_of(entry);
  return symbol.empty() ? text_or_empty(::dwarf_diename(&entry)) : plain_function_name(symbol);
}

void add_inlined(Dwarf_Die& parent, int depth, std::set<std::string>& names) {
  Dwarf_Die child{};
  for (int end = ::dwarf_child(&parent, &child); end == 0 && depth < max_nesting;
       end = ::dwarf_siblingof(&child, &child)) {
    if (::dwarf_tag(&child) == DW_TAG_inlined_subroutine)
      names.insert(symbol_of(child).empty() ? function_name_of(child) : symbol_of(child));
    add_inlined(child, depth + 1, names);
  }
}

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute{};
  Dwarf_Word number = 0;
  ::dwarf_formudata(::dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

/// Returns the child, a block or an inlined call, that holds the address.
std::optional<Dwarf_Die> scope_within(Dwarf_Die& parent, std::uint64_t address) {
  Dwarf_Die child{};
  for (int end = ::dwarf_child(&parent, &child); end == 0;
       end = ::dwarf_siblingof(&child, &child)) {
    auto const tag = ::dwarf_tag(&child);
    if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
        ::dwarf_haspc(&child, address) > 0)
      return child;
  }
  return std::nullopt;
}

}  // namespace

DebugInfo::DebugInfo(Path const& file) : elf_(map_elf(file)) {
  if (elf_) dwarf_.reset(::dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry{};
  while (dwarf_ &&
         ::dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &entry, nullptr) == 0)
    add_ranges(entry, units_);
}

void DebugInfo::add_ranges(Dwarf_Die entry, Ranges& ranges) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = ::dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
    // The linker leaves the code that it has dropped at address 0 or 1.
    if (start > 1 && end > start) ranges.try_emplace(end, start, entry);
  }
}

std::optional<Dwarf_Die> DebugInfo::find_in(Ranges const& ranges, std::uint64_t address) {
  auto const found = ranges.upper_bound(address);
  return found != ranges.end() && found->second.first <= address
             ? std::optional(found->second.second)
             : std::nullopt;
}

void DebugInfo::add_functions(Dwarf_Die parent, int depth) {
  Dwarf_Die child{};
  for (int end = ::dwarf_child(&parent, &child); end == 0 && depth < max_nesting;
       end = ::dwarf_siblingof(&child, &child)) {
    auto const tag = ::dwarf_tag(&child);
    if (tag == DW_TAG_subprogram) add_ranges(child, functions_);
    if (tag != DW_TAG_inlined_subroutine) add_functions(child, depth + 1);
  }
}

std::optional<Dwarf_Die> DebugInfo::function_at(std::uint64_t address) {
  if (auto unit = find_in(units_, address);
      unit && read_units_.insert(::dwarf_dieoffset(&*unit)).second)
    add_functions(*unit, 0);
  return find_in(functions_, address);
}

std::set<std::string> DebugInfo::inlined_at(std::uint64_t address) {
  std::set<std::string> names;
  if (auto function = function_at(address)) add_inlined(*function, 0, names);
  return names;
}

std::vector<SourceFrame> DebugInfo::frames_at(std::uint64_t address) {
  auto unit = find_in(units_, address);
  if (!unit) return {};
  auto scope = function_at(address);
  std::vector<SourceFrame> frames{{scope ? function_name_of(*scope) : ""}};

  Dwarf_Files* files = nullptr;
  ::dwarf_getsrcfiles(&*unit, &files, nullptr);
  while (scope && (scope = scope_within(*scope, address))) {
    if (::dwarf_tag(&*scope) != DW_TAG_inlined_subroutine) continue;
    frames.back().file =
        text_or_empty(::dwarf_filesrc(files, number_of(*scope, DW_AT_call_file), nullptr, nullptr));
    frames.back().line = static_cast<std::int64_t>(number_of(*scope, DW_AT_call_line));
    frames.push_back({function_name_of(*scope)});
  }
  int line = 0;
  if (auto* const row = ::dwarf_getsrc_die(&*unit, address);
      row != nullptr && ::dwarf_lineno(row, &line) == 0) {
    frames.back().file = text_or_empty(::dwarf_linesrc(row, nullptr, nullptr));
    frames.back().line = line;
  }
  return frames;
}

}  // namespace benchdock::host
