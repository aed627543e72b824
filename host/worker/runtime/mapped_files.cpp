// Walks the dynamic loader's list of loaded files, and reads the build id of each.
#include "worker/runtime/mapped_files.hpp"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "support/digest.hpp"
#include "support/files.hpp"

namespace benchdock::host {
namespace {

/// Returns the first note of that owner and type in a mapped PT_NOTE segment. The worker links no
/// ELF library, and must read the mapped copy because the file may have been rebuilt since.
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

/// Returns the GNU build id of a loaded file in hex, or else a digest of the file, or of the size
/// and date of a large one.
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
  // Each job asks again, and reading a library such as TensorFlow's would take seconds.
  constexpr std::uintmax_t max_read_bytes = 32U << 20U;
  std::error_code error;
  Path const path = object.dlpi_name;
  if (auto const size = file_size(path, error); !error && size > max_read_bytes)
    return Digest()
        .add(std::to_string(size))
        .add(std::to_string(last_write_time(path, error).time_since_epoch().count()))
        .hex();
  return Digest().add(read_if_present(path)).hex();
}

}  // namespace

std::vector<LoadedFile> mapped_since(std::vector<LoadedFile> const& earlier) {
  std::vector<LoadedFile> files;
  auto add = [&](dl_phdr_info const& object) {
    // A name with no slash is this program or the kernel's vDSO.
    if (std::strchr(object.dlpi_name, '/') == nullptr) return;
    std::error_code error;
    std::string const path = std::filesystem::absolute(object.dlpi_name, error);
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

bool has_cuda_driver() {
  auto const is_driver = [](dl_phdr_info* library, std::size_t /*size*/, void* /*user*/) {
    return std::string_view(library->dlpi_name).find("/libcuda.so") != std::string_view::npos ? 1
                                                                                              : 0;
  };
  return ::dl_iterate_phdr(is_driver, nullptr) != 0;
}

}  // namespace benchdock::host
