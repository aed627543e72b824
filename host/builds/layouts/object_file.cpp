// Padding goes inside a section, before its contents, because no linker option that GNU ld, gold,
// lld and mold share can put it between two sections of one object. The symbols in the section, the
// places of its relocations, and the references to it by offset all move with them.
#include "builds/layouts/object_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <deque>
#include <span>

#include "builds/layouts/placement.hpp"
#include "builds/object.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// SHF_GNU_RETAIN, which the headers of glibc 2.28 lack.
constexpr GElf_Xword retained_flag = 1U << 21U;

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

template <class T>
T checked(T result) {
  if (!result) throw InputError(std::string("cannot pad an object file: ") + ::elf_errmsg(-1));
  return result;
}

/// Code in other sections, such as .init, may rely on what lies next to it.
bool is_placed_code(ObjectSection const& section) {
  return section.header.sh_type == SHT_PROGBITS && section.has_flag(SHF_EXECINSTR) &&
         section.header.sh_size > 0 && section.is_of(".text");
}

/// Small variables stay beside their neighbours, with which they may share a line in the shipped
/// build. Constants that the linker merges cannot be padded, and .data.rel.ro is mostly vtables.
bool is_placed_data(ObjectSection const& section) {
  constexpr GElf_Xword min_bytes = 32;
  return section.header.sh_size >= min_bytes && !section.has_flag(SHF_MERGE) &&
         (section.is_of(".bss") || section.is_of(".rodata") ||
          (section.is_of(".data") && !section.is_of(".data.rel.ro")));
}

/// Returns whether the linker gathers it apart from ordinary code.
bool is_set_apart(ObjectSection const& section) {
  return section.is_of(".text.unlikely") || section.is_of(".text.startup") ||
         section.is_of(".text.exit") || section.is_of(".text.hot");
}

void write_object(Path const& path, GElf_Ehdr header, std::vector<ObjectSection> sections) {
  Descriptor const file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) throw InputError(with_errno("cannot write " + path.string()));
  ElfHandle const elf(checked(::elf_begin(file.get(), ELF_C_WRITE, nullptr)), ::elf_end);
  checked(::gelf_newehdr(elf.get(), ELFCLASS64));
  checked(::gelf_update_ehdr(elf.get(), &header));
  for (auto& section : std::span(sections).subspan(1)) {
    auto* const raw = checked(::elf_newscn(elf.get()));
    checked(::gelf_update_shdr(raw, &section.header));
    section.data.d_version = EV_CURRENT;
    section.data.d_align = std::max<std::uint64_t>(section.header.sh_addralign, 1);
    *checked(::elf_newdata(raw)) = section.data;
  }
  // The first header holds the numbers that are too large for the file's header.
  checked(::gelf_update_shdr(::elf_getscn(elf.get(), 0), &sections[0].header));
  checked(::elf_update(elf.get(), ELF_C_WRITE) >= 0);
}

void move_references(Object const& object, std::vector<std::uint64_t> const& paddings) {
  auto const symbols = object.symbols();
  for (auto& symbol : symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_SECTION)
      symbol.st_value += paddings.at(object.section_of(symbol));
  }
  for (auto const& section : object.sections) {
    if (section.header.sh_type != SHT_RELA) continue;
    for (auto& relocation : section.items<Elf64_Rela>()) {
      relocation.r_offset += paddings.at(section.header.sh_info);
      checked(ELF64_R_SYM(relocation.r_info) < symbols.size());
      auto const& target = symbols[ELF64_R_SYM(relocation.r_info)];
      if (ELF64_ST_TYPE(target.st_info) == STT_SECTION)
        relocation.r_addend += static_cast<std::int64_t>(paddings.at(object.section_of(target)));
    }
  }
}

}  // namespace

ObjectFile inspect_object(Path const& path) {
  ObjectFile found{path};
  Object const object(path);
  if (object.intermediate != IntermediateCode::none) return {path, ObjectKind::intermediate};
  if (!object.sections.empty()) found.kind = ObjectKind::unpadded;
  for (auto const& section : object.sections) {
    // These are LLVM's compact relocations, which move_references cannot adjust.
    if (section.name.starts_with(".crel.")) return {path, ObjectKind::unpadded};
    if (is_placed_code(section) || is_placed_data(section)) found.kind = ObjectKind::native;
  }
  for (auto const& symbol : object.symbols()) {
    auto const& section = object.sections.at(object.section_of(symbol));
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !is_placed_code(section)) continue;
    found.functions.insert(object.name_of(symbol));
    if (section.header.sh_addralign > 16 && symbol.st_size == section.header.sh_size)
      found.aligned_functions.insert(object.name_of(symbol));
  }
  return found;
}

void write_padded_object(Path const& from, Path const& to, std::size_t layout) {
  Object object(from);
  std::vector<std::uint64_t> paddings(object.sections.size());
  std::deque<std::string> padded;
  bool has_anchor = false;
  for (std::size_t i = 0; i < paddings.size(); ++i) {
    auto& section = object.sections[i];
    if (!is_placed_code(section) && !is_placed_data(section)) continue;
    // Each object has an anchor, so that an edit to one file leaves the others where they were.
    bool const is_anchor =
        is_placed_code(section) && !is_set_apart(section) && !std::exchange(has_anchor, true);
    // A name such as .text is the same in every object, so the file's name tells those apart.
    auto const name = section.name.rfind('.') == 0 ? from.filename().string() : section.name;
    auto const placement = place_section(name, section.header.sh_addralign, layout, is_anchor);
    paddings[i] = placement.padding;
    section.header.sh_addralign = placement.alignment;
    if (section.header.sh_type != SHT_NOBITS) {
      // The padding is never used. On x86-64 these bytes would trap if they were run.
      auto& bytes = padded.emplace_back(placement.padding, '\xCC');
      bytes.append(static_cast<char const*>(section.data.d_buf), section.data.d_size);
      section.data.d_buf = bytes.data();
    }
    section.data.d_size += placement.padding;
  }
  move_references(object, paddings);
  write_object(to, object.header, object.sections);
}

void write_spacer_object(Path const& to) {
  std::string names(1, '\0');
  std::array<char, 16> code{};
  std::vector<ObjectSection> sections(1);
  auto const add = [&](std::string const& name, GElf_Shdr header, std::span<char> bytes) {
    header.sh_name = names.size();
    names += name + '\0';
    sections.push_back(
        {name, header, {.d_buf = bytes.data(), .d_type = ELF_T_BYTE, .d_size = bytes.size()}});
  };
  for (char const* const name : {".text.unlikely", ".text.startup", ".text.hot", ".text"}) {
    add(name,
        {.sh_type = SHT_PROGBITS,
         .sh_flags = SHF_ALLOC | SHF_EXECINSTR | retained_flag,
         .sh_addralign = 16},
        code);
  }
  // Without this section, the linker would make the stack executable.
  add(".note.GNU-stack", {.sh_type = SHT_PROGBITS}, {});
  add(".shstrtab", {.sh_type = SHT_STRTAB}, {});
  sections.back().data.d_buf = names.data();
  sections.back().data.d_size = names.size();

  ::elf_version(EV_CURRENT);
  write_object(to,
               {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                            ELFOSABI_GNU},
                .e_type = ET_REL,
                .e_machine = own_machine,
                .e_version = EV_CURRENT,
                .e_shstrndx = static_cast<Elf64_Half>(sections.size() - 1)},
               sections);
}

}  // namespace benchdock::host
