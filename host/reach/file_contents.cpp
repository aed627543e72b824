// A file that cannot be read differs from every other.
#include "reach/file_contents.hpp"

#include <sys/stat.h>

#include "builds/fingerprints/fingerprints.hpp"
#include "builds/stamps.hpp"
#include "support/digest.hpp"
#include "support/elf.hpp"

namespace benchdock::host {
namespace {

std::string read_digest(Path const& file, bool only_code) {
  constexpr std::uintmax_t max_bytes_in_memory = 64U << 20U;
  try {
    if (only_code && read_start(file, SELFMAG) == ELFMAG && ElfFile(file).is_linked())
      return std::to_string(digest_of_code(file));
    if (file_size(file) > max_bytes_in_memory) return digest_of_file(file).value_or(file);
    return Digest().add(without_build_folders(read_file(file))).hex();
  } catch (std::exception const&) {
    return file;
  }
}

/// Returns whether the two are alike, if that follows without reading them.
std::optional<bool> are_plainly_alike(Path const& one, Path const& other) {
  std::error_code error;
  auto const first = status(one, error);
  auto const second = status(other, error);
  if (first.type() != second.type()) return false;
  if (!is_regular_file(first) || is_same_file(one, other)) return true;
  auto const may_run = std::filesystem::perms::owner_exec;
  return (first.permissions() & may_run) == (second.permissions() & may_run) ? std::nullopt
                                                                             : std::optional(false);
}

std::set<Path> names_in_folder(Path const& folder) {
  std::set<Path> names;
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!is_compiled_script(entry.path().native())) names.insert(entry.path().filename());
  }
  return names;
}

/// Returns the time of a file's last change if that has been set, and is not simply when it was
/// written.
std::optional<time_t> given_date(Path const& file) {
  constexpr time_t minute = 60;
  struct stat about{};
  bool const is_given = ::stat(file.c_str(), &about) == 0 && S_ISREG(about.st_mode) &&
                        std::abs(about.st_mtime - about.st_ctime) > minute;
  return is_given ? std::optional(about.st_mtime) : std::nullopt;
}

}  // namespace

bool have_same_names(Path const& folder, Path const& other) {
  return names_in_folder(folder) == names_in_folder(other);
}

bool have_same_marks(Path const& one, Path const& other, bool are_built) {
  std::error_code error;
  return without_build_folders(read_symlink(one, error).native()) ==
             without_build_folders(read_symlink(other, error).native()) &&
         (!are_built || given_date(one) == given_date(other));
}

bool is_compiled_script(std::string_view path) {
  return path.find("/__pycache__") != std::string_view::npos;
}

std::string const& FileContents::digest(Path const& file, bool only_code) {
  auto& known = digests_[{file.string() + '\0' + stamp_of(file), only_code}];
  if (known.empty()) known = read_digest(file, only_code);
  return known;
}

bool FileContents::have_same_bytes(Path const& one, Path const& other) {
  if (auto const answer = are_plainly_alike(one, other)) return *answer;
  std::error_code error;
  return file_size(one, error) == file_size(other, error) &&
         digest(one, false) == digest(other, false);
}

bool FileContents::have_same_code(Path const& one, Path const& other) {
  if (auto const answer = are_plainly_alike(one, other)) return *answer;
  return read_start(one, SELFMAG) == ELFMAG ? digest(one, true) == digest(other, true)
                                            : have_same_bytes(one, other);
}

std::set<std::string> const& FileContents::dynamic_symbols(Path const& file) {
  auto const [entry, is_new] = symbols_.try_emplace(file);
  if (!is_new || read_start(file, SELFMAG) != ELFMAG) return entry->second;
  ElfFile const elf(file);
  for (auto const& [name, symbol] : elf.symbols(SHT_DYNSYM)) entry->second.insert(name);
  return entry->second;
}

}  // namespace benchdock::host
