// The sections are added without the padding between them, which would hide a small change.
#include "engine/sources/file_size.hpp"

#include <elf.h>

#include "support/elf.hpp"

namespace benchdock::host {

void add_file_size(Subject const& subject, OwnLibraries const& libraries, Samples& samples) {
  auto files = work_of(subject.plugin()).code_files(subject);
  std::uintmax_t size = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (read_start(files[i], SELFMAG) != ELFMAG) {
      size += file_size(files[i]);
      continue;
    }
    ElfFile const elf(files[i]);
    for (auto const& section : elf.loaded_sections()) size += section.bytes.size();
    for (auto const& name : elf.needed_libraries()) {
      auto const own = libraries.copies.find(name);
      if (own != libraries.copies.end() && std::ranges::count(files, own->second) == 0)
        files.push_back(own->second);
    }
  }
  set_named<Readings>(samples.readings, "file_size",
                      files.empty() ? Readings{.obstacle = "its command names no executable"}
                                    : Readings{{{.value = static_cast<double>(size)}}});
}

}  // namespace benchdock::host
