// Reads ELF files without loading them. Every offset in them is checked.
#pragma once

#include <elf.h>

#include <optional>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// The contents of the first note of that owner and type in a PT_NOTE segment.
std::optional<std::string> find_note(std::string_view segment, std::size_t alignment,
                                     std::string_view owner, std::uint32_t type);

struct ElfSymbol {
  std::string name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool is_weak = false;
  bool is_unique = false;  // shared with every other plugin, however it is loaded
};

/// A C++ name as it was written; any other as it is.
std::string demangled(std::string const& name);

/// A 64-bit little-endian ELF file. What is wrong with it is thrown as InputError, without its
/// name.
class ElfFile {
 public:
  explicit ElfFile(Path const& path);
  explicit ElfFile(Descriptor file);

  std::optional<std::string> note(std::string_view owner, std::uint32_t type) const;

  /// Throws unless it is a whole shared library for this machine.
  void require_loadable() const;

  /// The defined symbols of SHT_SYMTAB or SHT_DYNSYM; none if that table has been stripped.
  std::vector<ElfSymbol> symbols(std::uint32_t table) const;

 private:
  std::string read(std::uint64_t offset, std::uint64_t size) const;
  template <class T>
  std::vector<T> read_array(std::uint64_t offset, std::uint64_t count) const;

  Descriptor file_;
  std::uint64_t size_ = 0;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Phdr> segments_;
};

}  // namespace benchdock::host
