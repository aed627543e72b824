// Reads the full and the dynamic symbol table, and the index of the call frame information.
#include "profiler/symbol_table.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <boost/core/demangle.hpp>
#include <cstring>

#include "profiler/mapped_elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Calls `visit` with the name and the entry of each function that the file defines.
template <class Visit>
void for_each_function(Path const& file, Visit const& visit) {
  auto const elf = map_elf(file);
  GElf_Shdr header{};
  for (Elf_Scn* section = nullptr; (section = ::elf_nextscn(elf.get(), section)) != nullptr;) {
    if (::gelf_getshdr(section, &header) == nullptr ||
        (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
      continue;
    auto* const data = ::elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; ::gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      auto const type = GELF_ST_TYPE(symbol.st_info);
      char const* const name = ::elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if ((type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF &&
          symbol.st_size > 0 && name != nullptr)
        visit(FunctionSymbol{name, symbol.st_value, symbol.st_size}, type == STT_GNU_IFUNC);
    }
  }
}

/// Returns the file with the symbols that a distribution has split off, or an empty path.
Path separate_debug_file(Path const& file) {
  try {
    auto const id = ElfFile(file).build_id();
    Path const path = id.size() > 2 ? fmt::format("/usr/lib/debug/.build-id/{}/{}.debug",
                                                  id.substr(0, 2), id.substr(2))
                                    : "";
    return exists(path) ? path : Path();
  } catch (InputError const&) {
    return {};
  }
}

/// Of several names for one function, such as __libc_malloc and malloc, the public one is best.
bool is_better_name(std::string const& one, std::string const& other) {
  auto const key = [](std::string const& name) {
    return std::tuple(name.find_first_not_of('_'),
                      name == "cfree" || name == "bcmp" || name.ends_with("index"), name.size(),
                      name);
  };
  return key(one) < key(other);
}

}  // namespace

std::string plain_function_name(std::string const& symbol) {
  auto name = boost::core::demangle(symbol.substr(0, symbol.find_first_of(".@")).c_str());
  if (!symbol.starts_with("_Z")) return symbol.substr(0, symbol.find_first_of(".@", 1));
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (auto at = name.find(anonymous); at != std::string::npos; at = name.find(anonymous))
    name.erase(at, anonymous.size());
  // The parameters are the last pair of parentheses.
  auto end = name.rfind(')');
  for (int depth = 0; end != std::string::npos; --end) {
    depth += name[end] == ')' ? 1 : name[end] == '(' ? -1 : 0;
    if (depth == 0) break;
  }
  name = name.substr(0, end);
  // A template's return type ends at the last space outside all brackets.
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size() && (depth != 0 || name.compare(i, 8, "operator") != 0);
       ++i) {
    depth += std::strchr("<({", name[i]) != nullptr   ? 1
             : std::strchr(">)}", name[i]) != nullptr ? -1
                                                      : 0;
    if (depth == 0 && name[i] == ' ' && name.compare(i, 6, " const") != 0) start = i + 1;
  }
  return name.substr(start);
}

SymbolTable::SymbolTable(Path const& file) {
  std::vector<FunctionSymbol> indirect;
  for (auto const& source : {file, separate_debug_file(file)}) {
    for_each_function(source, [&](FunctionSymbol function, bool is_indirect) {
      if (is_indirect) return indirect.push_back(std::move(function));
      auto& known = by_address_[function.address];
      if (known.name.empty() || is_better_name(function.name, known.name))
        known = std::move(function);
    });
  }
  read_function_starts(file);
  name_indirect_functions(file, indirect);
  for (auto const& [address, function] : by_address_) by_symbol_.emplace(function.name, &function);
}

/// The index has a header of 12 bytes, and then for each function two offsets from that header.
void SymbolTable::read_function_starts(Path const& file) {
  constexpr std::string_view usual_encodings = "\x01\x1b\x03\x3b";
  auto const elf = map_elf(file);
  std::size_t size = 0;
  char const* const bytes = ::elf_rawfile(elf.get(), &size);
  for (auto const& segment : segments_of(elf.get(), PT_GNU_EH_FRAME)) {
    auto const index =
        std::string_view(bytes, size).substr(std::min(segment.p_offset, size), segment.p_filesz);
    for (std::size_t at = 12; index.starts_with(usual_encodings) && at + 8 <= index.size();
         at += 8) {
      std::int32_t offset = 0;
      std::memcpy(&offset, index.data() + at, sizeof offset);
      starts_.push_back(segment.p_vaddr + offset);
    }
  }
}

/// The C library chooses a memcpy for the CPU when it is loaded, and the chosen one has no public
/// name. If this process has the same library, its loader knows which that is.
void SymbolTable::name_indirect_functions(Path const& file,
                                          std::vector<FunctionSymbol> const& indirect) {
  std::unique_ptr<void, int (*)(void*)> const library(
      indirect.empty() ? nullptr : ::dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD), ::dlclose);
  link_map* loaded = nullptr;
  if (!library || ::dlinfo(library.get(), RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    return;
  std::map<std::uint64_t, FunctionSymbol> chosen;
  for (auto const& function : indirect) {
    auto const address =
        reinterpret_cast<std::uintptr_t>(::dlsym(library.get(), function.name.c_str())) -
        loaded->l_addr;
    auto const next = std::ranges::upper_bound(starts_, address);
    if (next == starts_.end()) continue;
    auto& known = chosen[address];
    if (known.name.empty() || is_better_name(function.name, known.name))
      known = {function.name, address, *next - address};
  }
  chosen.merge(by_address_);
  by_address_ = std::move(chosen);
}

FunctionSymbol const* SymbolTable::at(std::uint64_t address) const {
  auto const next = by_address_.upper_bound(address);
  if (next == by_address_.begin()) return nullptr;
  auto const& function = std::prev(next)->second;
  return address - function.address < function.size ? &function : nullptr;
}

std::vector<FunctionSymbol const*> SymbolTable::namesakes_of(std::string const& symbol) const {
  std::vector<FunctionSymbol const*> found;
  for (auto [entry, end] = by_symbol_.equal_range(symbol); entry != end; ++entry)
    found.push_back(entry->second);
  return found;
}

FunctionSymbol const* SymbolTable::counterpart_of(FunctionSymbol const& function,
                                                  SymbolTable const& other) const {
  // Layouts keep the order of the functions, which tells static ones of one name apart.
  auto const theirs = other.namesakes_of(function.name);
  auto const ours = namesakes_of(function.name);
  if (ours.size() != theirs.size()) return nullptr;
  return ours.at(std::ranges::find(theirs, &function) - theirs.begin());
}

FunctionSymbol const* SymbolTable::find(std::string const& name) {
  if (by_plain_name_.empty()) {
    for (auto const& [address, function] : by_address_) {
      auto& known = by_plain_name_[plain_function_name(function.name)];
      if (known == nullptr || known->size < function.size) known = &function;
    }
  }
  return by_plain_name_.contains(name) ? by_plain_name_.at(name) : nullptr;
}

std::uint64_t SymbolTable::start_of_function_at(std::uint64_t address) const {
  auto const next = std::ranges::upper_bound(starts_, address);
  return next == starts_.begin() ? 0 : *std::prev(next);
}

}  // namespace benchdock::host
