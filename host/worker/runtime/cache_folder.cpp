// Makes and prunes cache folders.
#include "worker/runtime/cache_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "worker/runtime/failure.hpp"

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
  Path const chosen = or_empty(std::getenv("TMPDIR"));
  auto folder =
      (chosen.is_absolute() ? chosen : "/tmp") / ("benchdock-cache-" + std::to_string(::geteuid()));
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat about{};
  if (::lstat(folder.c_str(), &about) != 0 || !S_ISDIR(about.st_mode) ||
      about.st_uid != ::geteuid() || (about.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    raise_error("cannot make a cache folder in the home folder, nor a private one at " +
                folder.string() + "; set XDG_CACHE_HOME");
  }
  return folder;
}

/// Makes `inside` under the first cache root that will do. A root that the user chose is never
/// passed over.
Path make_under_root(Path const& inside) {
  Path root = or_empty(std::getenv("XDG_CACHE_HOME"));
  if (!root.is_absolute()) {
    auto const home = home_folder();
    if (!home.empty() && make_writable(home / ".cache" / inside)) return home / ".cache" / inside;
    root = private_temporary_folder();
  }
  auto folder = root / inside;
  if (!make_writable(folder))
    raise_error(with_errno("cannot make the cache folder " + folder.string()) +
                "; set XDG_CACHE_HOME");
  return folder;
}

}  // namespace

Path make_cache_folder(PluginInfo const& plugin) {
  namespace fs = std::filesystem;
  auto folder = make_under_root(Path("benchdock") / plugin.name / plugin.build_id);
  auto const builds = folder.parent_path();
  std::error_code error;
  auto const now = fs::file_time_type::clock::now();
  last_write_time(folder, now, error);
  for (auto const& other : fs::directory_iterator(builds, error)) {
    auto const used = other.last_write_time(error);
    if (!error && other.path() != folder && now - used > std::chrono::weeks(1))
      remove_all(other.path(), error);
  }
  return folder;
}

}  // namespace benchdock::host
