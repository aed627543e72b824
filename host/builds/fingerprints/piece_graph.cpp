// Data can point in circles, so digests are combined over the strongly connected components.
#include "builds/fingerprints/piece_graph.hpp"

#include <boost/graph/strong_components.hpp>
#include <cstring>
#include <ranges>

#include "builds/fingerprints/fingerprints.hpp"

namespace benchdock::host {
namespace {

Elf64_Sym const& symbol_of(Elf64_Rela const& relocation, Piece const& piece) {
  auto const symbols = piece.object->symbols();
  if (ELF64_R_SYM(relocation.r_info) >= symbols.size()) throw std::out_of_range("no such symbol");
  return symbols[ELF64_R_SYM(relocation.r_info)];
}

/// Constants such as __func__.3 are numbered through their source, so an edit renames later ones.
std::string_view without_number(std::string_view name) {
  auto const last = name.find_last_not_of("0123456789");
  return last != name.npos && name[last] == '.' ? name.substr(0, last) : name;
}

/// Returns the string or the constant of a merged section from its start, and the offset within it.
std::pair<std::string_view, std::uint64_t> merged_item(ObjectSection const& section,
                                                       std::uint64_t place) {
  auto const bytes = section.bytes();
  auto const width = section.header.sh_entsize;
  auto start = place - place % width;
  auto end = start + width;
  auto const is_end = [&](std::uint64_t at) {
    return bytes.substr(at, width).find_first_not_of('\0') == bytes.npos;
  };
  if (section.has_flag(SHF_STRINGS)) {
    while (start > 0 && !is_end(start - width)) start -= width;
    while (end < bytes.size() && !is_end(end - width)) end += width;
  }
  return {bytes.substr(start, end - start), place - start};
}

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word, at);
  return word;
}

}  // namespace

PieceGraph::PieceGraph(Definitions& definitions, std::uint64_t whole_file)
    : definitions_(definitions), whole_file_(whole_file) {
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    if (pieces_[piece].section->name == ".eh_frame") {
      add_frames(piece);
    } else if (pieces_[piece].section->has_flag(SHF_ALLOC)) {
      add_contents(piece);
    }
  }
  std::erase_if(choices_, [&](auto const& of) { return !is_ambiguous(of.second->definitions); });
  for (auto const& [piece, binding] : choices_) own_[piece].add(whole_file_);
  combine();
}

void PieceGraph::add_contents(std::size_t piece) {
  auto const& [object, section, relocations, definitions] = pieces_[piece];
  auto& digest = own_[piece];
  digest.add(section->header.sh_flags & (SHF_WRITE | SHF_EXECINSTR | SHF_TLS));
  digest.add(section->header.sh_addralign).add(section->header.sh_size);
  digest.add(without_build_folders(section->bytes()));
  // Two variables that start out alike are still two.
  for (auto const* const definition : definitions) {
    if (definition->is_function()) continue;
    auto const name = lasting_symbol(definition->name);
    digest.add(section->has_flag(SHF_WRITE) ? name : without_number(name));
    digest.add(definition->unit).add(definition->symbol->st_value).add(definition->symbol->st_size);
  }
  for (auto const& relocation : relocations) {
    digest.add(relocation.r_offset);
    add_reference(piece, relocation, piece);
  }
}

/// Each record is a length, and then 0 for a common one, or else the distance back to that. A
/// function's record refers first to the function, and then to its table of exception handlers.
void PieceGraph::add_frames(std::size_t piece) {
  auto const bytes = pieces_[piece].section->bytes();
  std::vector relocations(pieces_[piece].relocations.begin(), pieces_[piece].relocations.end());
  std::ranges::sort(relocations, {}, &Elf64_Rela::r_offset);
  auto const end_of = [&](std::size_t record) { return record + 4 + word_at(bytes, record); };
  auto const within = [&](std::size_t record) {
    auto const from = [&](std::size_t at) {
      return std::ranges::lower_bound(relocations, at, {}, &Elf64_Rela::r_offset);
    };
    return std::span(from(record), from(end_of(record)));
  };
  for (std::size_t at = 0; at + 8 <= bytes.size(); at = end_of(at)) {
    auto const own = within(at);
    if (word_at(bytes, at + 4) == 0 || own.empty()) continue;
    auto const function = definitions_.piece_of(symbol_of(own.front(), pieces_[piece]), piece);
    auto const common = at + 4 - word_at(bytes, at + 4);
    for (auto const& [record, others] : {std::pair(at, own.subspan(1)), {common, within(common)}}) {
      auto const rules = bytes.substr(record + 8, end_of(record) - record - 8);
      own_[function].add(rules.substr(0, rules.find_last_not_of('\0') + 1));
      for (auto const& relocation : others) add_reference(function, relocation, piece);
    }
  }
}

Definition const* PieceGraph::function_at(Elf64_Rela const& relocation, std::size_t piece) const {
  // On x86, a distance counts from the end of the four bytes that hold it.
  if (relocation.r_addend != 0 && relocation.r_addend != -4) return nullptr;
  auto const& symbol = symbol_of(relocation, pieces_[piece]);
  auto const& target = pieces_.at(definitions_.piece_of(symbol, piece));
  auto const& candidates =
      ELF64_ST_BIND(symbol.st_info) == STB_LOCAL
          ? target.definitions
          : definitions_.binding_of(target.object->name_of(symbol)).definitions;
  auto const found = std::ranges::find_if(candidates, [&](Definition const* of) {
    // A function's cold part is entered in several places.
    return of->is_function() && of->name.find(".cold") == std::string_view::npos &&
           (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL || of->symbol == &symbol ||
            (symbol.st_value == 0 && of->symbol->st_size == target.section->header.sh_size));
  });
  return found != candidates.end() ? *found : nullptr;
}

/// `holder` is the piece that has the relocation.
void PieceGraph::add_reference(std::size_t piece, Elf64_Rela const& relocation,
                               std::size_t holder) {
  auto& digest = own_[piece].add(ELF64_R_TYPE(relocation.r_info));
  // A trace can see a function only at an address. Code that is not linked never runs.
  if (auto const* const function = function_at(relocation, holder);
      function != nullptr &&
      (!function->addresses.empty() || (pieces_[piece].is_code() && !pieces_[piece].is_linked()))) {
    // Two names for one function compare equal as pointers.
    auto const& mates = pieces_[function->piece].definitions;
    auto const* const first = *std::ranges::find(
        mates, function->symbol->st_value, [](auto const* of) { return of->symbol->st_value; });
    digest.add(lasting_symbol(function->name)).add(lasting_symbol(first->name));
    digest.add(function->unit).add(relocation.r_addend);
    return;
  }
  auto const& symbol = symbol_of(relocation, pieces_[holder]);
  if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) {
    bool const is_section = ELF64_ST_TYPE(symbol.st_info) == STT_SECTION;
    return add_target(piece, definitions_.piece_of(symbol, holder),
                      symbol.st_value + (is_section ? relocation.r_addend : 0),
                      is_section ? 0 : relocation.r_addend);
  }
  std::string_view const name = pieces_[holder].object->name_of(symbol);
  auto const& binding = definitions_.binding_of(name);
  digest.add(name.substr(0, name.find(".llvm.")))
      .add(static_cast<unsigned>(binding.kind))
      .add(relocation.r_addend);
  if (binding.kind == Binding::Kind::unknown) digest.add(whole_file_);
  if (binding.definitions.size() > 1) choices_.emplace_back(piece, &binding);
  for (auto const* const definition : binding.definitions) {
    // A common or an absolute symbol has no section.
    if (!pieces_[definition->piece].section->has_flag(SHF_ALLOC))
      digest.add(definition->symbol->st_size).add(definition->symbol->st_value);
    boost::add_edge(piece, definition->piece, edges_);
  }
}

void PieceGraph::add_target(std::size_t piece, std::size_t target, std::uint64_t place,
                            std::int64_t addend) {
  auto const& section = *pieces_.at(target).section;
  own_[piece].add(addend);
  if (section.has_flag(SHF_MERGE) && section.header.sh_entsize > 0 &&
      place < section.bytes().size()) {
    auto const [item, offset] = merged_item(section, place);
    own_[piece].add(without_build_folders(item)).add(offset);
  } else {
    own_[piece].add(place);
    if (section.has_flag(SHF_GROUP)) own_[piece].add(section.name);
    boost::add_edge(piece, target, edges_);
  }
}

/// Copies of an inline function mean the same. Others may differ in only what they refer to.
bool PieceGraph::is_ambiguous(std::vector<Definition const*> const& copies) const {
  return std::ranges::any_of(copies, [&](Definition const* copy) {
    return copy->unit.empty() && !copy->addresses.empty() &&
           !pieces_[copy->piece].section->has_flag(SHF_GROUP) &&
           std::ranges::any_of(copies, [&](Definition const* other) {
             return own_[other->piece].value() != own_[copy->piece].value();
           });
  });
}

void PieceGraph::combine() {
  std::vector<std::size_t> component_of(pieces_.size());
  // A component is numbered after all that it leads to.
  std::vector<std::vector<std::size_t>> components(
      boost::strong_components(edges_, component_of.data()));
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece)
    components[component_of[piece]].push_back(piece);
  auto const targets_of = [&](std::size_t piece) {
    return boost::make_iterator_range(boost::adjacent_vertices(piece, edges_));
  };
  for (auto const& members : components) {
    std::uint64_t sum = 0;
    for (auto const piece : members) {
      auto digest = own_[piece];
      // An inline variable counts once, however many objects have a copy of it.
      std::unordered_set<std::uint64_t> seen;
      for (auto const target : targets_of(piece)) {
        auto const next =
            component_of[target] == component_of[piece] ? own_[target].value() : digests_[target];
        if (!pieces_[target].section->has_flag(SHF_GROUP) || seen.insert(next).second)
          digest.add(next);
      }
      sum += digests_[piece] = digest.value();
    }
    for (auto const piece : members)
      digests_[piece] = Digest().add(digests_[piece]).add(sum).value();
  }
  for (auto const& members : components | std::views::reverse) {
    if (std::ranges::none_of(members, [&](std::size_t piece) {
          return is_used_by_code_[piece] ||
                 (pieces_[piece].is_code() && pieces_[piece].is_linked());
        }))
      continue;
    for (auto const piece : members) {
      for (auto const target : targets_of(piece)) is_used_by_code_[target] = true;
    }
  }
}

std::uint64_t PieceGraph::digest_of(std::vector<Definition const*> const& copies) const {
  if (is_ambiguous(copies)) return whole_file_;
  Digest all;
  std::unordered_set<std::uint64_t> seen;
  for (auto const* const copy : copies) {
    auto const one = Digest()
                         .add(digests_[copy->piece])
                         .add(copy->symbol->st_value)
                         .add(copy->symbol->st_size)
                         .add(copy->version);
    if (seen.insert(one.value()).second || !copy->unit.empty()) all.add(one.value());
  }
  return all.value();
}

}  // namespace benchdock::host
