// Makes and prunes cache folders.
#include "worker/runtime/cache_folder.hpp"

#include "protocol/job.hpp"
#include "support/process.hpp"
#include "support/user_cache.hpp"

namespace benchdock::host {

Path make_cache_folder(PluginInfo const& plugin) {
  namespace fs = std::filesystem;
  // Two revisions may have one build of the plugin, and differ in the data that it reads.
  auto const revision = variable_or_empty(source_digest_variable);
  auto folder = make_in_user_cache(Path("benchdock") / plugin.name /
                                   (plugin.build_id + (revision.empty() ? "" : "-" + revision)));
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
