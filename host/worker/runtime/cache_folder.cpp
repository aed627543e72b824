// Makes and prunes cache folders.
#include "worker/runtime/cache_folder.hpp"

#include <cstdlib>

#include "worker/runtime/failure.hpp"

namespace benchdock::host {

Path make_cache_folder(PluginInfo const& plugin) {
  namespace fs = std::filesystem;
  Path const chosen = or_empty(std::getenv("XDG_CACHE_HOME"));
  auto const builds =
      (chosen.is_absolute() ? chosen : resolve_path("~/.cache")) / "benchdock" / plugin.name;
  auto folder = builds / plugin.build_id;
  std::error_code error;
  if (create_directories(folder, error); error) {
    raise_error("cannot make the cache folder " + folder.string() + ": " + error.message() +
                "; set XDG_CACHE_HOME");
  }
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
