// Opens a file with libelf, for the parts of the profiler that go on to use libdw.
#pragma once

#include <fcntl.h>
#include <gelf.h>

#include <memory>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

/// The result is null if the file cannot be read.
inline ElfHandle map_elf(Path const& path) {
  Descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  ::elf_version(EV_CURRENT);
  ElfHandle elf(file ? ::elf_begin(file.get(), ELF_C_READ_MMAP, nullptr) : nullptr, ::elf_end);
  if (elf) ::elf_cntl(elf.get(), ELF_C_FDREAD);  // It must not use the descriptor again.
  return elf;
}

inline std::vector<GElf_Phdr> segments_of(Elf* elf, std::uint32_t type) {
  std::vector<GElf_Phdr> found;
  GElf_Phdr segment{};
  for (int i = 0; ::gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if (segment.p_type == type) found.push_back(segment);
  }
  return found;
}

}  // namespace benchdock::host
