// Reads ELF files through libelf, without loading them.
#pragma once

#include <gelf.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

#if defined(__x86_64__)
inline constexpr int own_machine = EM_X86_64;
#elif defined(__aarch64__)
inline constexpr int own_machine = EM_AARCH64;
#else
#error "benchdock runs on x86-64 and 64-bit Arm"
#endif

struct FunctionSymbol {
  std::string name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

struct ExportedSymbol {
  std::string name;      // the mangled name
  bool is_weak = false;  // weak or GNU-unique, as the symbols of inline functions and templates are
};

/// A section that is in memory when its file runs. `bytes` lasts as long as the ElfFile.
struct LoadedSection {
  std::string name;
  GElf_Shdr header{};
  std::string_view bytes;  // empty if it starts out as zeros
};

/// A 64-bit little-endian ELF file. Its functions throw an InputError that says what is wrong with
/// the file. The message does not name the file, so the caller should.
class ElfFile {
 public:
  explicit ElfFile(Path const& path);
  explicit ElfFile(Descriptor file);

  /// Returns the contents of the first ELF note that has the given owner and type.
  std::optional<std::string> note(std::string_view owner, std::uint32_t type) const;

  /// Throws unless the file is a shared library for this CPU architecture, and is not truncated.
  void require_loadable() const;

  std::vector<ExportedSymbol> exported_symbols() const;

  /// `imported_symbols` returns the names that the file takes from other files. `defined_symbols`
  /// returns those that it defines, which include the hidden ones unless the file is stripped.
  std::set<std::string> imported_symbols() const;
  std::set<std::string> defined_symbols() const;

  /// Returns the version that it asks for, of each symbol that it takes from other files with one.
  std::multimap<std::string, std::string> imported_versions() const;

  /// Returns the names of the shared libraries that the file asks the loader for.
  std::vector<std::string> needed_libraries() const;

  /// Returns the folders of its RUNPATH, or else its RPATH, with $ORIGIN left as it is.
  std::vector<std::string> library_folders() const;

  /// Returns the name by which other files ask for this library, or an empty string.
  std::string soname() const;

  /// Returns the contents of the section with that name, if there is one.
  std::optional<std::string> section(std::string_view name) const;

  /// Returns the functions in the symbol table, which a stripped file lacks.
  std::vector<FunctionSymbol> functions() const;

  /// Returns whether the file is a program or a shared library for this CPU architecture.
  bool is_linked() const;

  /// Returns whether the file is a program, and not a shared library.
  bool is_program() const;

  /// Returns the path of the dynamic loader that it asks for, which is empty for a static program.
  std::string interpreter() const;
  /// Returns the bytes that are mapped when the file runs, which leaves out debug information.
  std::string loaded_bytes() const;
  /// Returns whether the file has a plugin's note.
  bool is_plugin() const;

  /// Returns the GNU build id in hex, or an empty string if the file has none.
  std::string build_id() const;

  std::vector<LoadedSection> loaded_sections() const;

  /// Returns the named symbols in the table of that type, which is SHT_DYNSYM or SHT_SYMTAB. The
  /// names last as long as this object.
  std::vector<std::pair<char const*, GElf_Sym>> symbols(std::uint32_t table) const;

  /// Returns where in the file the code at that address lies, or nothing if there is no code.
  std::optional<std::uint64_t> offset_of_code(std::uint64_t address) const;

 private:
  std::pair<Elf_Data*, GElf_Shdr> first_section(std::uint32_t type) const;
  std::vector<std::string> dynamic_strings(std::int64_t tag) const;
  std::string bytes_of(GElf_Phdr const& segment) const;
  void require_within(std::uint64_t offset, std::uint64_t size) const;

  Descriptor file_;
  std::uint64_t size_ = 0;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, ::elf_end};
  GElf_Ehdr header_{};
  std::vector<GElf_Phdr> segments_;
};

/// Returns whether the file is an ELF executable for this machine, and not a shared library.
bool is_executable(Path const& file);

/// Returns whether it is such an executable, or a script.
bool is_runnable(Path const& file);

}  // namespace benchdock::host
