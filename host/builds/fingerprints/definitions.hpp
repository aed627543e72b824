// Finds which of the objects' definitions the linker has taken, and where it has put them.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "builds/object.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

struct Definition;

/// A section of one of the link's objects.
struct Piece {
  Object const* object = nullptr;
  ObjectSection const* section = nullptr;
  std::span<Elf64_Rela const> relocations;
  std::vector<Definition const*> definitions;

  bool is_code() const { return section->has_flag(SHF_EXECINSTR); }
  bool is_linked() const;
  /// Returns whether the linker joins it with others by a name that the project has chosen. Code
  /// can then walk, or run, through all of them.
  bool is_gathered() const;
};

struct Definition {
  std::string_view name;
  std::string_view unit;  // the name of its source, if other sources cannot refer to it
  Elf64_Sym const* symbol = nullptr;
  std::size_t piece = 0;
  std::string_view version;              // with the sign that tells whether it is the default
  std::vector<std::uint64_t> addresses;  // of the namesakes in the output that have its bytes

  bool is_function() const;
};

/// What a name stands for in the output.
struct Binding {
  enum class Kind { own, imported, foreign, unknown };

  Kind kind = Kind::imported;
  std::vector<Definition const*> definitions;  // the linker has taken one of them, or none at all
};

/// The objects and the output must outlive it.
class Definitions {
 public:
  Definitions(std::vector<Object> const& objects, ElfFile const& output);

  std::vector<Piece> const& pieces() const { return pieces_; }
  std::deque<Definition> const& all() const { return all_; }
  std::vector<LoadedSection> const& output_sections() const { return output_sections_; }

  /// Returns the index of the piece in which a symbol of that piece's object lies.
  std::size_t piece_of(Elf64_Sym const& symbol, std::size_t neighbour) const;

  /// `name` is that of a global symbol, with any hash that ThinLTO has added.
  Binding const& binding_of(std::string_view name);

 private:
  void add_object(Object const& object);
  void locate(Definition& definition) const;
  std::string_view output_bytes(std::uint64_t address, std::uint64_t size) const;

  std::vector<LoadedSection> output_sections_;
  /// By name, and then by the source that a local one is listed under.
  std::unordered_map<std::string_view, std::multimap<std::string_view, GElf_Sym>> linked_;
  std::unordered_set<std::string_view> imported_;
  std::vector<Piece> pieces_;
  std::deque<Definition> all_;
  std::unordered_map<std::string_view, std::vector<Definition const*>> globals_;
  std::unordered_map<std::string_view, Binding> bindings_;
};

}  // namespace benchdock::host
