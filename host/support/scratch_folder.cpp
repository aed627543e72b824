// A folder is locked while its owner lives, which tells an abandoned one from one in use.
#include "support/scratch_folder.hpp"

#include <sys/statvfs.h>

#include <chrono>
#include <cstdlib>

#include "support/error.hpp"
#include "support/file_lock.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view scratch_prefix = "benchdock-scratch-";

Path scratch_parent() {
  std::error_code error;
  auto folder = absolute(std::filesystem::temp_directory_path(error), error);
  struct statvfs mount{};
  // Hardened servers mount /tmp with noexec.
  if (::statvfs(folder.c_str(), &mount) == 0 && (mount.f_flag & (ST_NOEXEC | ST_RDONLY)) == 0)
    return folder;
  folder = home_folder() / ".cache";
  create_directories(folder, error);
  return folder;
}

void remove_abandoned(Path const& parent) {
  // A folder that was only just made may not be locked yet.
  auto const old = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(parent, error)) {
    if (entry.path().filename().string().starts_with(scratch_prefix) &&
        entry.last_write_time(error) < old && try_lock(entry.path(), LockKind::exclusive)) {
      remove_all(entry.path(), error);
    }
  }
}

}  // namespace

ScratchFolder::ScratchFolder(Abandoned abandoned) {
  auto const parent = scratch_parent();
  if (abandoned == Abandoned::are_removed) remove_abandoned(parent);
  auto name = (parent / scratch_prefix).string() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw InputError(with_errno("cannot make a temporary folder in " + parent.string()) +
                     "; set TMPDIR");
  path_ = name;
  lock_ = try_lock(path_, LockKind::exclusive).value_or(Descriptor());
}

ScratchFolder::~ScratchFolder() {
  std::error_code error;
  remove_all(path_, error);
}

}  // namespace benchdock::host
