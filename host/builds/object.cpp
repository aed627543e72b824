// The files are mapped, so that their debug information is never read.
#include "builds/object.hpp"

#include <fcntl.h>

#include "builds/layouts/archive.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

template <class T>
T readable(T result) {
  if (!result) throw InputError(std::string("cannot read an object file: ") + ::elf_errmsg(-1));
  return result;
}

std::shared_ptr<Elf> map_privately(Path const& path) {
  Descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  ::elf_version(EV_CURRENT);
  std::shared_ptr<Elf> elf(::elf_begin(file.get(), ELF_C_READ_MMAP_PRIVATE, nullptr), ::elf_end);
  ::elf_cntl(elf.get(), ELF_C_FDREAD);
  return elf;
}

}  // namespace

Object::Object(Path const& path) : Object(map_privately(path)) {}

Object::Object(std::shared_ptr<Elf> elf) : elf_(std::move(elf)) {
  std::size_t size = 0;
  if (char const* const bytes = ::elf_rawfile(elf_.get(), &size);
      std::string_view(bytes, size).starts_with("BC\xC0\xDE"))
    intermediate = IntermediateCode::llvm;
  if (::gelf_getehdr(elf_.get(), &header) == nullptr || header.e_type != ET_REL ||
      header.e_ident[EI_CLASS] != ELFCLASS64) {
    return;
  }
  std::size_t names = 0;
  readable(::elf_getshdrstrndx(elf_.get(), &names) == 0);
  for (std::size_t i = 0; auto* const raw = ::elf_getscn(elf_.get(), i); ++i) {
    auto& section = sections.emplace_back();
    readable(::gelf_getshdr(raw, &section.header));
    section.name = readable(::elf_strptr(elf_.get(), names, section.header.sh_name));
    if (auto const* const data = ::elf_getdata(raw, nullptr)) section.data = *data;
    if (section.header.sh_type == SHT_SYMTAB) symbol_table_ = i;
    if (section.header.sh_type == SHT_SYMTAB_SHNDX) large_indices_ = i;
    if (section.name.starts_with(".gnu.lto_")) intermediate = IntermediateCode::gcc;
  }
}

std::vector<Object> Object::all_in(Path const& path) {
  std::vector<Object> objects;
  if (is_thin_archive(path)) {
    for (auto const& member : unpack_archive(path, {})) objects.emplace_back(member);
    return objects;
  }
  auto const whole = map_privately(path);
  if (::elf_kind(whole.get()) != ELF_K_AR) return {Object(whole)};
  for (auto next = ELF_C_READ_MMAP_PRIVATE; next != ELF_C_NULL;) {
    std::shared_ptr<Elf> member(::elf_begin(-1, next, whole.get()),
                                [whole](Elf* ended) { ::elf_end(ended); });
    if (!member) break;
    next = ::elf_next(member.get());
    objects.push_back(Object(std::move(member)));
  }
  return objects;
}

std::span<Elf64_Sym> Object::symbols() const {
  return symbol_table_ != 0 ? sections[symbol_table_].items<Elf64_Sym>() : std::span<Elf64_Sym>{};
}

char const* Object::name_of(Elf64_Sym const& symbol) const {
  return readable(::elf_strptr(elf_.get(), sections[symbol_table_].header.sh_link, symbol.st_name));
}

std::size_t Object::section_of(Elf64_Sym const& symbol) const {
  if (symbol.st_shndx == SHN_XINDEX)
    return sections[large_indices_].items<Elf64_Word>()[&symbol - symbols().data()];
  return symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
}

}  // namespace benchdock::host
