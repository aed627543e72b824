// Makes and prunes cache folders.
#include "worker/runtime/cache_folder.hpp"

#include "support/user_cache.hpp"

namespace benchdock::host {

Path make_cache_folder(PluginInfo const& plugin) {
  namespace fs = std::filesystem;
  auto folder = make_in_user_cache(Path("benchdock") / plugin.name / plugin.build_id);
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
