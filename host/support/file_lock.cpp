// Uses flock, whose locks end with the process, however it ends.
#include "support/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace benchdock::host {

std::optional<Descriptor> try_lock(Path const& path, LockKind kind) {
  // NFS locks only a file that is open for writing, which a folder cannot be.
  std::error_code error;
  Descriptor file(::open(path.c_str(),
                         (is_directory(path, error) ? O_RDONLY : O_RDWR) | O_NOFOLLOW | O_CLOEXEC));
  int const operation = (kind == LockKind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB;
  if (!file || (::flock(file.get(), operation) != 0 && errno == EWOULDBLOCK)) return std::nullopt;
  return file;
}

}  // namespace benchdock::host
