// ELF headers, notes and symbols.
#include "support/elf.hpp"

#include <cxxabi.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "support/error.hpp"

namespace benchdock::host {
namespace {

#if defined(__x86_64__)
constexpr int own_machine = EM_X86_64;
#elif defined(__aarch64__)
constexpr int own_machine = EM_AARCH64;
#else
#error "benchdock runs on x86-64 and 64-bit Arm"
#endif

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

std::optional<std::string> find_note(std::string_view segment, std::size_t alignment,
                                     std::string_view owner, std::uint32_t type) {
  std::size_t const step = alignment == 8 ? 8 : 4;
  auto const aligned = [&](std::size_t offset) { return (offset + step - 1) / step * step; };
  while (segment.size() >= sizeof(Elf64_Nhdr)) {
    Elf64_Nhdr header;
    std::memcpy(&header, segment.data(), sizeof header);
    auto const start = aligned(sizeof header + header.n_namesz);
    if (start + header.n_descsz > segment.size()) break;
    if (header.n_type == type && header.n_namesz == owner.size() + 1 &&
        segment.substr(sizeof header, owner.size()) == owner) {
      return std::string(segment.substr(start, header.n_descsz));
    }
    segment.remove_prefix(std::min(aligned(start + header.n_descsz), segment.size()));
  }
  return std::nullopt;
}

std::string demangled(std::string const& name) {
  std::unique_ptr<char, void (*)(void*)> const text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

// Without O_NONBLOCK, opening a pipe would wait for its writer.
ElfFile::ElfFile(Path const& path)
    : ElfFile(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))) {}

ElfFile::ElfFile(Descriptor file) : file_(std::move(file)) {
  struct stat about{};
  if (!file_ || ::fstat(file_.get(), &about) != 0) throw InputError(with_errno("cannot open it"));
  if (!S_ISREG(about.st_mode)) throw InputError("it is not a file");
  size_ = about.st_size;
  if (size_ == 0) throw InputError("the file is empty; build or copy it again");
  if (size_ < SELFMAG || read(0, SELFMAG) != ELFMAG) {
    throw InputError("it is not a shared library (no ELF header); build it with -shared -fPIC");
  }
  header_ = read_array<Elf64_Ehdr>(0, 1).front();
  if (header_.e_ident[EI_CLASS] != ELFCLASS64) throw wrong_architecture("a 32-bit one");
  if (header_.e_ident[EI_DATA] != ELFDATA2LSB) throw wrong_architecture("a big-endian one");
  segments_ = read_array<Elf64_Phdr>(header_.e_phoff, header_.e_phnum);
}

std::string ElfFile::read(std::uint64_t offset, std::uint64_t size) const {
  if (offset > size_ || size > size_ - offset) throw cut_short(size_);
  std::string bytes(size, '\0');
  if (::pread(file_.get(), bytes.data(), size, static_cast<off_t>(offset)) != std::ssize(bytes)) {
    throw cut_short(size_);
  }
  return bytes;
}

template <class T>
std::vector<T> ElfFile::read_array(std::uint64_t offset, std::uint64_t count) const {
  auto const bytes = read(offset, count * sizeof(T));
  std::vector<T> items(count);
  if (count > 0) std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

std::optional<std::string> ElfFile::note(std::string_view owner, std::uint32_t type) const {
  constexpr std::uint64_t max_bytes = 1U << 20U;
  for (auto const& segment : segments_) {
    if (segment.p_type != PT_NOTE) continue;
    auto const bytes = read(segment.p_offset, std::min(segment.p_filesz, max_bytes));
    if (auto found = find_note(bytes, segment.p_align, owner, type)) return found;
  }
  return std::nullopt;
}

void ElfFile::require_loadable() const {
  if (header_.e_machine != own_machine) throw wrong_architecture(machine_name(header_.e_machine));
  if (header_.e_type != ET_DYN) {
    throw InputError("it is not a shared library; link it with -shared -fPIC");
  }
  // The loader would raise SIGBUS on a segment that lies past the end.
  for (auto const& segment : segments_) {
    if (segment.p_offset > size_ || segment.p_filesz > size_ - segment.p_offset) {
      throw cut_short(size_);
    }
  }
  // The section headers come last, so they show a file that a linker is still writing.
  read(header_.e_shoff, std::uint64_t{header_.e_shnum} * sizeof(Elf64_Shdr));
}

std::vector<ElfSymbol> ElfFile::symbols(std::uint32_t table) const {
  auto const sections = read_array<Elf64_Shdr>(header_.e_shoff, header_.e_shnum);
  auto const section = std::ranges::find(sections, table, &Elf64_Shdr::sh_type);
  if (section == sections.end() || section->sh_link >= sections.size()) return {};
  auto const names = read(sections[section->sh_link].sh_offset, sections[section->sh_link].sh_size);
  std::vector<ElfSymbol> found;
  for (auto const& symbol :
       read_array<Elf64_Sym>(section->sh_offset, section->sh_size / sizeof(Elf64_Sym))) {
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_name == 0 || symbol.st_name >= names.size())
      continue;
    auto const binding = ELF64_ST_BIND(symbol.st_info);
    found.push_back({&names[symbol.st_name], symbol.st_value, symbol.st_size, binding == STB_WEAK,
                     binding == STB_GNU_UNIQUE});
  }
  return found;
}

}  // namespace benchdock::host
