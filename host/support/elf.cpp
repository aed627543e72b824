// Reads and checks the headers, notes and exported symbols of an ELF file.
#include "support/elf.hpp"

#include <benchdock/abi.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string machine_name(int machine) {
  switch (machine) {
    case EM_X86_64:
      return "x86-64";
    case EM_AARCH64:
      return "Arm (aarch64)";
    case EM_RISCV:
      return "RISC-V";
    default:
      return fmt::format("machine type {}", machine);
  }
}

InputError wrong_architecture(std::string const& built_for) {
  return InputError(fmt::format("it is built for another architecture, {}; rebuild it for {}",
                                built_for, machine_name(own_machine)));
}

InputError cut_short(std::uint64_t size) {
  return InputError(
      fmt::format("the file is cut short or damaged: it describes more than its {} bytes; build or "
                  "copy it again",
                  size));
}

}  // namespace

// Without O_NONBLOCK, opening a pipe would wait for its writer.
ElfFile::ElfFile(Path const& path)
    : ElfFile(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))) {}

ElfFile::ElfFile(Descriptor file) : file_(std::move(file)) {
  struct stat about{};
  if (!file_ || ::fstat(file_.get(), &about) != 0) throw InputError(with_errno("cannot open it"));
  if (!S_ISREG(about.st_mode)) throw InputError("it is not a file");
  size_ = about.st_size;
  if (size_ == 0) throw InputError("the file is empty; build or copy it again");

  // The file is read, not mapped: a linker that truncates it meanwhile must not raise SIGBUS here.
  ::elf_version(EV_CURRENT);
  elf_.reset(::elf_begin(file_.get(), ELF_C_READ, nullptr));
  if (::gelf_getehdr(elf_.get(), &header_) == nullptr) {
    std::string magic(SELFMAG, '\0');
    if (::pread(file_.get(), magic.data(), SELFMAG, 0) > 0 && magic == ELFMAG)
      throw cut_short(size_);
    throw InputError("it is not a shared library (no ELF header); build it with -shared -fPIC");
  }
  if (header_.e_ident[EI_CLASS] != ELFCLASS64) throw wrong_architecture("a 32-bit one");
  if (header_.e_ident[EI_DATA] != ELFDATA2LSB) throw wrong_architecture("a big-endian one");
  segments_.resize(header_.e_phnum);
  for (int i = 0; i < header_.e_phnum; ++i) {
    if (::gelf_getphdr(elf_.get(), i, &segments_[i]) == nullptr) throw cut_short(size_);
  }
}

void ElfFile::require_within(std::uint64_t offset, std::uint64_t size) const {
  if (offset > size_ || size > size_ - offset) throw cut_short(size_);
}

std::optional<std::string> ElfFile::note(std::string_view owner, std::uint32_t type) const {
  // libelf keeps all that it has read in memory, so one limit covers all the segments together.
  std::uint64_t bytes_left = 1U << 20U;
  for (auto const& segment : segments_) {
    auto const size = std::min(segment.p_filesz, bytes_left);
    if (segment.p_type != PT_NOTE || size == 0) continue;
    bytes_left -= std::min(bytes_left, std::max<std::uint64_t>(size, 4096));
    auto* const data =
        ::elf_getdata_rawchunk(elf_.get(), static_cast<off_t>(segment.p_offset), size,
                               segment.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
    if (data == nullptr) throw cut_short(size_);
    std::string_view const bytes(static_cast<char const*>(data->d_buf), data->d_size);
    GElf_Nhdr note{};
    for (std::size_t next = 0, name = 0, contents = 0;
         (next = ::gelf_getnote(data, next, &note, &name, &contents)) != 0;) {
      if (note.n_type == type && note.n_namesz == owner.size() + 1 &&
          bytes.substr(name, owner.size()) == owner) {
        return std::string(bytes.substr(contents, note.n_descsz));
      }
    }
  }
  return std::nullopt;
}

void ElfFile::require_loadable() const {
  if (header_.e_machine != own_machine) throw wrong_architecture(machine_name(header_.e_machine));
  if (header_.e_type != ET_DYN) {
    throw InputError("it is not a shared library; link it with -shared -fPIC");
  }
  // The loader would raise SIGBUS on a segment that lies past the end.
  for (auto const& segment : segments_) require_within(segment.p_offset, segment.p_filesz);
  // The section headers come last in the file, so this catches a file that is only partly written.
  require_within(header_.e_shoff, std::uint64_t{header_.e_shnum} * sizeof(Elf64_Shdr));
}

/// Returns the contents and the header of the first section of that type. The contents are null if
/// there is no such section.
std::pair<Elf_Data*, GElf_Shdr> ElfFile::first_section(std::uint32_t type) const {
  Elf_Scn* section = nullptr;
  GElf_Shdr header{};
  while (header.sh_type != type) {
    section = ::elf_nextscn(elf_.get(), section);
    if (section == nullptr || ::gelf_getshdr(section, &header) == nullptr) return {};
  }
  auto* const data = ::elf_getdata(section, nullptr);
  if (data == nullptr) throw cut_short(size_);
  return {data, header};
}

std::vector<std::pair<char const*, GElf_Sym>> ElfFile::symbols(std::uint32_t table) const {
  auto const [data, header] = first_section(table);
  std::vector<std::pair<char const*, GElf_Sym>> found;
  GElf_Sym symbol{};
  for (int i = 0; ::gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    char const* const name = ::elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
    if (name != nullptr && *name != '\0') found.emplace_back(name, symbol);
  }
  return found;
}

std::vector<ExportedSymbol> ElfFile::exported_symbols() const {
  std::vector<ExportedSymbol> found;
  for (auto const& [name, symbol] : symbols(SHT_DYNSYM)) {
    if (symbol.st_shndx == SHN_UNDEF) continue;
    auto const binding = GELF_ST_BIND(symbol.st_info);
    found.push_back({name, binding == STB_WEAK || binding == STB_GNU_UNIQUE});
  }
  return found;
}

std::set<std::string> ElfFile::imported_symbols() const {
  std::set<std::string> names;
  for (auto const& [name, symbol] : symbols(SHT_DYNSYM)) {
    // A weak import is only a test for something that may be absent.
    if (symbol.st_shndx == SHN_UNDEF && GELF_ST_BIND(symbol.st_info) != STB_WEAK)
      names.insert(name);
  }
  return names;
}

std::multimap<std::string, std::string> ElfFile::imported_versions() const {
  auto const text_at = [&](GElf_Shdr const& table, std::size_t offset) -> std::string {
    char const* const text = ::elf_strptr(elf_.get(), table.sh_link, offset);
    return text != nullptr ? text : "";
  };
  std::map<unsigned, std::string> versions;
  auto const [needs, needs_header] = first_section(SHT_GNU_verneed);
  GElf_Verneed file{.vn_next = 1};
  for (unsigned at = 0;
       file.vn_next != 0 && ::gelf_getverneed(needs, static_cast<int>(at), &file) != nullptr;
       at += file.vn_next) {
    GElf_Vernaux version{.vna_next = 1};
    for (auto next = at + file.vn_aux;
         version.vna_next != 0 &&
         ::gelf_getvernaux(needs, static_cast<int>(next), &version) != nullptr;
         next += version.vna_next)
      versions[version.vna_other] = text_at(needs_header, version.vna_name);
  }
  std::multimap<std::string, std::string> found;
  auto const [table, header] = first_section(SHT_DYNSYM);
  auto* const indices = first_section(SHT_GNU_versym).first;
  GElf_Sym symbol{};
  GElf_Versym index = 0;
  for (int i = 0; ::gelf_getsym(table, i, &symbol) != nullptr &&
                  ::gelf_getversym(indices, i, &index) != nullptr;
       ++i) {
    if (versions.contains(index)) found.emplace(text_at(header, symbol.st_name), versions[index]);
  }
  return found;
}

std::vector<std::string> ElfFile::dynamic_strings(std::int64_t tag) const {
  auto const [data, header] = first_section(SHT_DYNAMIC);
  std::vector<std::string> names;
  GElf_Dyn entry{};
  for (int i = 0; ::gelf_getdyn(data, i, &entry) != nullptr; ++i) {
    if (entry.d_tag != tag) continue;
    char const* const name = ::elf_strptr(elf_.get(), header.sh_link, entry.d_un.d_val);
    if (name != nullptr) names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> ElfFile::needed_libraries() const { return dynamic_strings(DT_NEEDED); }

std::vector<std::string> ElfFile::library_folders() const {
  auto lists = dynamic_strings(DT_RUNPATH);
  if (lists.empty()) lists = dynamic_strings(DT_RPATH);
  auto folders = split(join(lists, ":"), ':');
  std::erase(folders, "");
  return folders;
}

std::string ElfFile::soname() const { return join(dynamic_strings(DT_SONAME), ""); }

std::optional<std::string> ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  ::elf_getshdrstrndx(elf_.get(), &names);
  GElf_Shdr header{};
  for (Elf_Scn* next = nullptr; (next = ::elf_nextscn(elf_.get(), next)) != nullptr;) {
    if (::gelf_getshdr(next, &header) == nullptr) throw cut_short(size_);
    char const* const found = ::elf_strptr(elf_.get(), names, header.sh_name);
    if (found == nullptr || found != name) continue;
    auto const* const data = ::elf_rawdata(next, nullptr);
    if (data == nullptr || data->d_buf == nullptr) throw cut_short(size_);
    return std::string(static_cast<char const*>(data->d_buf), data->d_size);
  }
  return std::nullopt;
}

std::vector<LoadedSection> ElfFile::loaded_sections() const {
  std::size_t names = 0;
  ::elf_getshdrstrndx(elf_.get(), &names);
  std::vector<LoadedSection> found;
  GElf_Shdr header{};
  for (Elf_Scn* next = nullptr; (next = ::elf_nextscn(elf_.get(), next)) != nullptr;) {
    if (::gelf_getshdr(next, &header) == nullptr) throw cut_short(size_);
    if ((header.sh_flags & SHF_ALLOC) == 0) continue;
    char const* const name = ::elf_strptr(elf_.get(), names, header.sh_name);
    auto const* const data = ::elf_rawdata(next, nullptr);
    if (name == nullptr || data == nullptr) throw cut_short(size_);
    found.push_back(
        {name,
         header,
         {static_cast<char const*>(data->d_buf), data->d_buf != nullptr ? data->d_size : 0}});
  }
  return found;
}

std::optional<std::uint64_t> ElfFile::offset_of_code(std::uint64_t address) const {
  for (auto const& segment : segments_) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 &&
        address - segment.p_vaddr < segment.p_filesz)
      return address - segment.p_vaddr + segment.p_offset;
  }
  return std::nullopt;
}

std::vector<FunctionSymbol> ElfFile::functions() const {
  std::vector<FunctionSymbol> found;
  for (auto const& [name, symbol] : symbols(SHT_SYMTAB)) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
      found.push_back({name, symbol.st_value, symbol.st_size});
  }
  return found;
}

bool ElfFile::is_linked() const {
  return header_.e_machine == own_machine &&
         (header_.e_type == ET_DYN || header_.e_type == ET_EXEC);
}

bool ElfFile::is_program() const {
  if (header_.e_type == ET_EXEC || std::ranges::count(segments_, PT_INTERP, &GElf_Phdr::p_type) > 0)
    return true;
  // A static program that is position-independent differs from a library only by this flag.
  auto* const data = first_section(SHT_DYNAMIC).first;
  GElf_Dyn entry{};
  for (int i = 0; ::gelf_getdyn(data, i, &entry) != nullptr; ++i) {
    if (entry.d_tag == DT_FLAGS_1) return (entry.d_un.d_val & DF_1_PIE) != 0;
  }
  return false;
}

bool is_runnable(Path const& file) { return is_executable(file) || is_script_file(file); }

bool is_executable(Path const& file) {
  try {
    ElfFile const elf(file);
    return elf.is_linked() && elf.is_program() && elf.soname().empty() && !elf.is_plugin();
  } catch (InputError const&) {
    return false;
  }
}

std::string ElfFile::bytes_of(GElf_Phdr const& segment) const {
  require_within(segment.p_offset, segment.p_filesz);
  std::string bytes(segment.p_filesz, '\0');
  if (::pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(segment.p_offset)) < 0)
    throw InputError(with_errno("cannot read it"));
  return bytes;
}

std::string ElfFile::interpreter() const {
  auto const found = std::ranges::find(segments_, PT_INTERP, &GElf_Phdr::p_type);
  auto const path = found != segments_.end() ? bytes_of(*found) : "";
  return path.substr(0, path.find('\0'));
}

std::string ElfFile::loaded_bytes() const {
  std::string bytes;
  for (auto const& segment : segments_) {
    if (segment.p_type == PT_LOAD && bytes.size() <= size_) bytes += bytes_of(segment);
  }
  return bytes;
}

bool ElfFile::is_plugin() const { return note("benchdock", BD_NOTE_TYPE).has_value(); }

std::string ElfFile::build_id() const {
  std::string hex;
  for (unsigned char const byte : note("GNU", NT_GNU_BUILD_ID).value_or(""))
    hex += fmt::format("{:02x}", byte);
  return hex;
}

std::set<std::string> ElfFile::defined_symbols() const {
  std::set<std::string> names;
  for (std::uint32_t const table : {SHT_DYNSYM, SHT_SYMTAB}) {
    for (auto const& [name, symbol] : symbols(table)) {
      if (symbol.st_shndx != SHN_UNDEF) names.insert(name);
    }
  }
  return names;
}

}  // namespace benchdock::host
