// Compares builds by the build ids of a plugin and its libraries.
#include "model/plugin_record.hpp"

#include <fmt/format.h>

#include <map>

#include "support/files.hpp"

namespace benchdock::host {
namespace {

/// Returns each library's build id. The keys are file names, not paths, so that moving a build does
/// not count as changing it.
std::map<std::string, std::string> library_ids(PluginRecord const& plugin) {
  std::map<std::string, std::string> ids;
  for (auto const& library : plugin.libraries)
    ids[Path(library.path).filename()] = library.build_id;
  return ids;
}

}  // namespace

PluginRecord record_of(PluginInfo const& plugin, std::string const& side) {
  return {plugin.name, plugin.version,  plugin.path,      plugin.build_id,
          side,        plugin.compiler, plugin.optimised, plugin.libraries};
}

std::optional<std::string> build_difference(PluginRecord const& before, PluginRecord const& after) {
  if (before.build_id != after.build_id)
    return fmt::format("the plugin {} ({}) has changed", after.name, after.path);
  auto old_ids = library_ids(before);
  auto new_ids = library_ids(after);
  for (auto const* const ids : {&old_ids, &new_ids}) {
    for (auto const& [name, id] : *ids) {
      if (old_ids[name] != new_ids[name]) {
        return fmt::format("the library {}, which the plugin {} loads, has changed", name,
                           after.name);
      }
    }
  }
  return std::nullopt;
}

}  // namespace benchdock::host
