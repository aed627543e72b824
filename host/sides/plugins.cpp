// A plugin that is silently left out would let a regression pass, so every doubt here is reported.
#include "sides/plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "builds/binaries.hpp"
#include "planning/catalog/inspect.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Returns whether a file in which no plugin's name was found may be a plugin all the same. Build
/// trees also hold linker scripts and dangling links, but those are named libNAME.so.
bool may_be_plugin(Path const& path) {
  if (path.extension() != ".so") return false;
  try {
    ElfFile const elf(path);
    elf.require_loadable();
    return std::ranges::count(elf.exported_symbols(), "benchdock_plugin_entry",
                              &ExportedSymbol::name) > 0;
  } catch (InputError const&) {
    return !path.filename().string().starts_with("lib");
  }
}

/// Returns one file for each plugin. A file in the top folder wins, and then one that is named
/// after its plugin.
std::vector<PluginFile> choose_among_copies(std::vector<PluginFile> files, Path const& top,
                                            std::vector<std::string>& warnings) {
  auto const is_at_top = [&](PluginFile const& file) {
    return is_same_file(file.path.parent_path(), top);
  };
  std::ranges::stable_sort(files, {}, [&](PluginFile const& file) {
    return std::pair(!is_at_top(file), file.path.stem() != file.name);
  });
  std::vector<PluginFile> chosen;
  std::map<std::string, std::size_t> indices;
  for (auto& file : files) {
    auto const [entry, is_new] = indices.try_emplace(file.name, chosen.size());
    if (is_new) {
      chosen.push_back(std::move(file));
      continue;
    }
    auto const& first = chosen[entry->second];
    // Other endings are those of debug information, backups and the like.
    if (file.path.extension() != ".so" || is_same_build(first.path, file.path)) continue;
    auto const clash = fmt::format("{} and {} are different builds of the plugin {}",
                                   first.path.string(), file.path.string(), file.name);
    if (!is_at_top(first))
      throw InputError(clash + "; remove one, or name a folder that has only one");
    warnings.push_back(clash + "; the first is used");
  }
  return chosen;
}

}  // namespace

std::vector<std::string> choose_plugins(std::vector<Side>& sides) {
  std::set<Path> plugin_places;  // relative to their sides
  for (auto& side : sides) {
    for (auto const& path : side.shared_objects) {
      if (!side.plugins.emplace_back(inspect_plugin(path)).name.empty())
        plugin_places.insert(path.lexically_relative(side.folder()));
    }
  }
  std::vector<std::string> warnings;
  for (auto& side : sides) {
    std::erase_if(side.plugins, [&](PluginFile const& file) {
      if (file.name.empty() &&
          (!side.is_folder() || may_be_plugin(file.path) ||
           plugin_places.contains(file.path.lexically_relative(side.folder())))) {
        throw InputError(load_failure(file.path, file.fault));
      }
      return file.name.empty();
    });
    side.plugins = choose_among_copies(std::move(side.plugins), side.folder(), warnings);
  }
  return warnings;
}

void require_benchmarks(Side const& side) {
  if (side.plugins.empty() && side.programs.empty())
    throw InputError("the folder " + side.folder().string() +
                     " holds no plugin, and no program with benchmarks");
}

}  // namespace benchdock::host
