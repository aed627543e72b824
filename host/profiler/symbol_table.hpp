// The functions of an executable or a library, by address and by name.
#pragma once

#include <map>

#include "support/elf.hpp"

namespace benchdock::host {

/// Returns a symbol's name as people write it: demangled, and without its parameters, its return
/// type or the suffix of a compiler's clone.
std::string plain_function_name(std::string const& symbol);

class SymbolTable {
 public:
  /// A file that cannot be read has no symbols.
  explicit SymbolTable(Path const& file);

  FunctionSymbol const* at(std::uint64_t address) const;
  /// Returns this file's copy of a function that `other` has, where both are layouts of one build.
  FunctionSymbol const* counterpart_of(FunctionSymbol const& function,
                                       SymbolTable const& other) const;
  /// Takes a plain name.
  FunctionSymbol const* find(std::string const& name);

  /// Returns where the function around the address starts, which even a stripped file tells.
  std::uint64_t start_of_function_at(std::uint64_t address) const;

 private:
  void read_function_starts(Path const& file);
  void name_indirect_functions(Path const& file, std::vector<FunctionSymbol> const& indirect);
  std::vector<FunctionSymbol const*> namesakes_of(std::string const& symbol) const;

  std::map<std::uint64_t, FunctionSymbol> by_address_;
  std::multimap<std::string, FunctionSymbol const*> by_symbol_;
  std::map<std::string, FunctionSymbol const*> by_plain_name_;  // filled when first needed
  std::vector<std::uint64_t> starts_;
};

}  // namespace benchdock::host
