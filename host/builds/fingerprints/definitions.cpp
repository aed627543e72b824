// Linkers tell in no common way which copy of a symbol they took, so the bytes are compared.
#include "builds/fingerprints/definitions.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "builds/fingerprints/fingerprints.hpp"

namespace benchdock::host {
namespace {

std::string_view without_version(std::string_view name) { return name.substr(0, name.find('@')); }

std::string_view without_folder(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Labels such as .LC0 are numbered by the compiler, and Arm marks code and data with $x and $d.
bool is_label(std::string_view name) {
  return name.empty() || name.starts_with(".L") || name.starts_with('$');
}

/// Returns how many bytes before and from a relocation's place the linker may write. It rewrites
/// whole instructions for the GOT and for thread-local data.
std::pair<std::uint64_t, std::uint64_t> reach_of(Elf64_Rela const& relocation, bool is_code) {
  auto const type = ELF64_R_TYPE(relocation.r_info);
  if (own_machine == EM_AARCH64) return {0, is_code ? 4 : 8};
  if (type == R_X86_64_PC32 || type == R_X86_64_PLT32 || type == R_X86_64_32 ||
      type == R_X86_64_32S)
    return {0, 4};
  return {is_code ? 4 : 0, type == R_X86_64_TLSGD || type == R_X86_64_TLSLD ? 12 : 8};
}

bool has_same_bytes(Piece const& piece, Elf64_Sym const& symbol, std::string_view linked) {
  auto const bytes = piece.section->bytes();
  std::string own(
      bytes.substr(std::min<std::size_t>(symbol.st_value, bytes.size()), symbol.st_size));
  if (own.size() != linked.size())
    return own.empty() && linked.find_first_not_of('\0') == linked.npos;
  for (auto const& relocation : piece.relocations) {
    auto const [before, after] = reach_of(relocation, piece.is_code());
    auto const end = std::min(relocation.r_offset + after, symbol.st_value + own.size());
    for (auto at = std::max(relocation.r_offset, symbol.st_value + before) - before; at < end; ++at)
      own[at - symbol.st_value] = linked[at - symbol.st_value];
  }
  return own == linked;
}

}  // namespace

bool Piece::is_linked() const {
  return std::ranges::any_of(definitions, [](auto const* of) { return !of->addresses.empty(); });
}

bool Piece::is_gathered() const {
  std::string_view const name = section->name;
  if (!section->has_flag(SHF_ALLOC) || section->header.sh_size == 0 ||
      section->has_flag(SHF_MERGE) || name.starts_with(".note.gnu") || name == ".eh_frame" ||
      name == ".sframe" || section->is_of(".gcc_except_table"))
    return false;
  constexpr std::array kinds{".text",
                             ".text.unlikely",
                             ".text.startup",
                             ".text.exit",
                             ".text.hot",
                             ".rodata",
                             ".data",
                             ".data.rel",
                             ".data.rel.local",
                             ".data.rel.ro",
                             ".data.rel.ro.local",
                             ".bss",
                             ".tdata",
                             ".tbss",
                             ".lrodata",
                             ".ldata",
                             ".lbss"};
  if (std::ranges::none_of(kinds, [&](char const* kind) { return section->is_of(kind); }))
    return true;
  if (definitions.empty()) return is_code();
  // A compiler names a section after what it holds.
  return std::ranges::count(kinds, name) == 0 && !section->has_flag(SHF_GROUP) &&
         std::ranges::none_of(definitions, [&](Definition const* of) {
           return name.find(of->name.substr(0, of->name.find('.', 1)), 1) != name.npos;
         });
}

bool Definition::is_function() const {
  auto const type = ELF64_ST_TYPE(symbol->st_info);
  return type == STT_FUNC || type == STT_GNU_IFUNC;
}

Definitions::Definitions(std::vector<Object> const& objects, ElfFile const& output)
    : output_sections_(output.loaded_sections()) {
  std::string_view unit;
  for (auto const& [name, symbol] : output.symbols(SHT_SYMTAB)) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) {
      unit = without_folder(name);
    } else if (symbol.st_shndx != SHN_UNDEF) {
      linked_[without_version(name)].emplace(ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ? unit : "",
                                             symbol);
    }
  }
  for (auto const& [name, symbol] : output.symbols(SHT_DYNSYM)) {
    if (symbol.st_shndx == SHN_UNDEF) imported_.insert(name);
  }
  for (auto const& object : objects) add_object(object);
}

void Definitions::add_object(Object const& object) {
  auto const first = pieces_.size();
  for (auto const& section : object.sections) pieces_.push_back({&object, &section});
  for (auto const& section : object.sections) {
    if (section.header.sh_type == SHT_RELA)
      pieces_.at(first + section.header.sh_info).relocations = section.items<Elf64_Rela const>();
  }
  std::string_view unit = "?";
  for (auto const& symbol : object.symbols()) {
    auto const name = without_version(object.name_of(symbol));
    auto const type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FILE && !name.empty()) unit = without_folder(name);
    if (type == STT_FILE || type == STT_SECTION || symbol.st_shndx == SHN_UNDEF || is_label(name))
      continue;
    bool const is_local = ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
    auto& definition = all_.emplace_back(
        Definition{name, is_local || lasting_symbol(name) != name ? unit : "", &symbol,
                   first + object.section_of(symbol), object.name_of(symbol) + name.size()});
    locate(definition);
    pieces_.at(definition.piece).definitions.push_back(&definition);
    if (!is_local) globals_[name].push_back(&definition);
  }
}

void Definitions::locate(Definition& definition) const {
  auto const& own = *definition.symbol;
  auto const namesakes = linked_.find(definition.name);
  if (namesakes == linked_.end()) return;
  auto const& all = namesakes->second;
  auto const [first, last] =
      ELF64_ST_BIND(own.st_info) == STB_LOCAL && all.contains(definition.unit)
          ? all.equal_range(definition.unit)
          : std::pair(all.begin(), all.end());
  for (auto const& [unit, linked] : std::ranges::subrange(first, last)) {
    // A thread-local symbol's value is no address.
    if (linked.st_size == own.st_size &&
        (ELF64_ST_TYPE(own.st_info) == STT_TLS ||
         has_same_bytes(pieces_.at(definition.piece), own,
                        output_bytes(linked.st_value, linked.st_size))))
      definition.addresses.push_back(linked.st_value);
  }
}

std::string_view Definitions::output_bytes(std::uint64_t address, std::uint64_t size) const {
  for (auto const& [name, header, bytes] : output_sections_) {
    if (address - header.sh_addr < bytes.size())
      return bytes.substr(address - header.sh_addr, size);
  }
  return {};
}

std::size_t Definitions::piece_of(Elf64_Sym const& symbol, std::size_t neighbour) const {
  auto const& [object, section, relocations, definitions] = pieces_[neighbour];
  return neighbour - (section - object->sections.data()) + object->section_of(symbol);
}

Binding const& Definitions::binding_of(std::string_view name) {
  name = without_version(name);
  auto const [entry, is_new] = bindings_.try_emplace(name);
  auto& binding = entry->second;
  if (!is_new || imported_.contains(name)) return binding;
  using enum Binding::Kind;
  auto const& candidates = globals_[name];
  std::ranges::copy_if(candidates, std::back_inserter(binding.definitions),
                       [](Definition const* of) { return !of->addresses.empty(); });
  if (!binding.definitions.empty()) {
    binding.kind = own;
  } else if (linked_.contains(name)) {
    binding.kind = candidates.empty() ? foreign : unknown;
  } else if (!candidates.empty()) {
    binding = {own, candidates};
  }
  return binding;
}

}  // namespace benchdock::host
