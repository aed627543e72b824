// Members are read through libelf, because `ar x` would lose those that share a name.
#include "builds/layouts/archive.hpp"

#include <fcntl.h>
#include <libelf.h>

#include <memory>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::vector<Path> unpack_archive(Path const& archive, Path const& folder) {
  std::vector<Path> members;
  if (is_thin_archive(archive)) {
    for (auto const& line : split(output_of({"ar", "t", absolute(archive)}), '\n')) {
      if (!line.empty()) members.emplace_back(line);
    }
    return members;
  }
  using Handle = std::unique_ptr<Elf, int (*)(Elf*)>;
  Descriptor const file(::open(archive.c_str(), O_RDONLY | O_CLOEXEC));
  ::elf_version(EV_CURRENT);
  Handle const whole(::elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), ::elf_end);
  if (!whole) throw InputError("cannot read " + archive.string());
  for (auto next = ELF_C_READ_MMAP; next != ELF_C_NULL;) {
    Handle const member(::elf_begin(file.get(), next, whole.get()), ::elf_end);
    if (!member) break;
    auto const* const header = ::elf_getarhdr(member.get());
    std::size_t size = 0;
    char const* const bytes = ::elf_rawfile(member.get(), &size);
    if (header == nullptr || bytes == nullptr) throw InputError("cannot read " + archive.string());
    // Names that start with a slash are the archive's own index and table of names.
    if (header->ar_name[0] != '/') {
      auto const path = folder / std::to_string(members.size()) / Path(header->ar_name).filename();
      create_directories(path.parent_path());
      write_file(members.emplace_back(path), {bytes, size});
    }
    next = ::elf_next(member.get());
  }
  return members;
}

void write_thin_archive(Path const& archive, std::vector<Path> const& members, bool has_lto) {
  std::vector<std::string> words{"ar", "qcsT", archive};
  // Unless it is told the format, ar loads every compiler's plugin, which takes ten times as long.
  if (!has_lto) words.insert(words.begin() + 1, "--target=default");
  for (auto const& member : members) words.push_back(absolute(member));
  output_of(std::move(words));
}

}  // namespace benchdock::host
