// The cache lies under XDG_CACHE_HOME, or else in the home folder, or else among the temporary
// files.
#include "support/user_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/process.hpp"

namespace benchdock::host {
namespace {

/// Makes the folder, and returns whether files can be written in it. If not, errno says why.
bool make_writable(Path const& folder) {
  std::error_code error;
  create_directories(folder, error);
  errno = error.value();
  return !error && ::access(folder.c_str(), W_OK | X_OK) == 0;
}

/// Returns this user's own folder among the temporary files. Its name is predictable, so a folder
/// that another user owns or can write to is refused.
Path private_temporary_folder() {
  Path const chosen = variable_or_empty("TMPDIR");
  auto folder =
      (chosen.is_absolute() ? chosen : "/tmp") / ("benchdock-cache-" + std::to_string(::geteuid()));
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat about{};
  if (::lstat(folder.c_str(), &about) != 0 || !S_ISDIR(about.st_mode) ||
      about.st_uid != ::geteuid() || (about.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw InputError("cannot make a cache folder in the home folder, nor a private one at " +
                     folder.string() + "; set XDG_CACHE_HOME");
  }
  return folder;
}

}  // namespace

Path make_in_user_cache(Path const& inside) {
  // A root that the user chose is never passed over.
  Path root = variable_or_empty("XDG_CACHE_HOME");
  if (!root.is_absolute()) {
    auto const home = home_folder();
    if (!home.empty() && make_writable(home / ".cache" / inside)) return home / ".cache" / inside;
    root = private_temporary_folder();
  }
  auto folder = root / inside;
  if (!make_writable(folder))
    throw InputError(with_errno("cannot make the cache folder " + folder.string()) +
                     "; set XDG_CACHE_HOME");
  return folder;
}

}  // namespace benchdock::host
