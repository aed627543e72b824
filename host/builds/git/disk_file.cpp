// Files are not stored in git, which would compress a large one again for every command.
#include "builds/git/disk_file.hpp"

#include "builds/stamps.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

using std::filesystem::perms;

constexpr std::size_t max_kept_bytes = std::size_t{256} << 10U;

}  // namespace

DiskFile::DiskFile(Path path, bool is_executable)
    : path_(std::move(path)),
      is_link_(is_symlink(path_)),
      is_executable_(is_executable ||
                     (symlink_status(path_).permissions() & perms::owner_exec) != perms::none),
      stamp_(stamp_of(path_)) {
  if (is_link_) {
    bytes_ = read_symlink(path_);
  } else if (file_size(path_) <= max_kept_bytes) {
    bytes_ = read_file(path_);
  }
}

void DiskFile::require_unchanged() const {
  if (stamp_of(path_) != stamp_)
    throw InputError(path_.string() + " has changed since the command began; run it again");
}

std::string DiskFile::entry() const {
  std::string const mode = is_link_ ? "120000 " : is_executable_ ? "100755 " : "100644 ";
  if (bytes_) return mode + Digest().add(*bytes_).hex();
  if (auto const digest = digest_of_file(path_)) return mode + *digest;
  throw InputError(with_errno("cannot read " + path_.string()));
}

void DiskFile::write_to(Path const& target) const {
  if (is_link_) return std::filesystem::create_symlink(*bytes_, target);
  if (bytes_) {
    write_file(target, *bytes_);
  } else {
    require_unchanged();
    copy_file(path_, target);
    require_unchanged();
  }
  permissions(target, perms(is_executable_ ? 0755 : 0644));
}

}  // namespace benchdock::host
