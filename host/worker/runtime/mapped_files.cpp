// Walks the loader's list.
#include "worker/runtime/mapped_files.hpp"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <span>

#include "support/digest.hpp"
#include "support/elf.hpp"

namespace benchdock::host {
namespace {

/// The linker's id. For a file without one, a digest of the file.
std::string build_id_of(dl_phdr_info const& object) {
  std::span const segments(object.dlpi_phdr, object.dlpi_phnum);
  auto const bytes_of = [&](ElfW(Phdr) const& segment) {
    return std::string_view(reinterpret_cast<char const*>(object.dlpi_addr + segment.p_vaddr),
                            segment.p_filesz);
  };
  for (auto const& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    if (auto const id = find_note(bytes_of(segment), segment.p_align, "GNU", NT_GNU_BUILD_ID)) {
      std::string hex;
      for (unsigned char const byte : *id) hex += fmt::format("{:02x}", byte);
      return hex;
    }
  }
  return Digest().add(read_if_present(object.dlpi_name)).hex();
}

}  // namespace

std::vector<LoadedFile> mapped_since(std::vector<LoadedFile> const& earlier) {
  std::vector<LoadedFile> files;
  auto add = [&](dl_phdr_info const& object) {
    std::string const path = object.dlpi_name;
    if (path.find('/') == std::string::npos) return;  // This program, or the kernel's vDSO.
    if (std::ranges::count(earlier, path, &LoadedFile::path) > 0) return;
    files.push_back({path, build_id_of(object)});
  };
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* user) {
        (*static_cast<decltype(add)*>(user))(*object);
        return 0;
      },
      &add);
  return files;
}

std::vector<LoadedFile> mapped_files() { return mapped_since({}); }

}  // namespace benchdock::host
