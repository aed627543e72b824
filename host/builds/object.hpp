// Reads the object files that a link takes, whether they stand alone or lie in a static library.
#pragma once

#include <gelf.h>

#include <memory>
#include <span>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

struct ObjectSection {
  std::string name;
  GElf_Shdr header{};
  Elf_Data data{};

  template <class T>
  std::span<T> items() const {
    return {static_cast<T*>(data.d_buf), data.d_buf != nullptr ? data.d_size / sizeof(T) : 0};
  }
  std::string_view bytes() const { return {items<char>().data(), items<char>().size()}; }
  bool has_flag(GElf_Xword flag) const { return (header.sh_flags & flag) != 0; }

  /// Returns whether it is the section `kind`, or a part of it such as .text.main.
  bool is_of(std::string_view kind) const {
    return name.starts_with(kind) && (name.size() == kind.size() || name[kind.size()] == '.');
  }
};

/// What link-time optimisation has in place of machine code.
enum class IntermediateCode { none, gcc, llvm };

/// An object file in memory. The data of its sections may be changed in place, which leaves the
/// file as it is. Its functions throw InputError.
class Object {
 public:
  explicit Object(Path const& path);

  /// Returns the members of a static library in order, or else the one object that the file is.
  static std::vector<Object> all_in(Path const& path);

  std::span<Elf64_Sym> symbols() const;
  char const* name_of(Elf64_Sym const& symbol) const;
  /// Returns the index of the section that defines the symbol, or 0 if none does.
  std::size_t section_of(Elf64_Sym const& symbol) const;

  GElf_Ehdr header{};
  std::vector<ObjectSection> sections;  // empty if the file is no 64-bit object
  IntermediateCode intermediate = IntermediateCode::none;

 private:
  explicit Object(std::shared_ptr<Elf> elf);

  std::shared_ptr<Elf> elf_;
  std::size_t symbol_table_ = 0;
  std::size_t large_indices_ = 0;
};

}  // namespace benchdock::host
