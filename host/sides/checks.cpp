// Compares the loaded plugins and libraries of the sides, by their paths and build ids.
#include "sides/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "builds/binaries.hpp"
#include "model/plugin_record.hpp"
#include "support/error.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<PluginRecord> plugins_of_side(std::vector<PluginRecord> plugins,
                                          std::string const& label) {
  std::erase_if(plugins, [&](PluginRecord const& plugin) { return plugin.side != label; });
  return plugins;
}

std::set<Path> library_files(std::vector<PluginRecord> const& plugins) {
  std::set<Path> files;
  std::error_code error;
  for (auto const& plugin : plugins) {
    for (auto const& library : plugin.libraries)
      files.insert(weakly_canonical(Path(library.path), error));
  }
  return files;
}

/// Returns the files that both sides load, and that may be part of the change: a plugin that two
/// paths lead to, and a library that lies in a side's folder or is newer than the baseline.
std::set<Path> suspect_shared_files(std::vector<PluginRecord> const& baseline,
                                    std::vector<PluginRecord> const& candidate,
                                    std::vector<Path> const& folders) {
  std::set<Path> suspects;
  std::error_code error;
  auto baseline_time = std::filesystem::file_time_type::min();
  for (auto const& plugin : baseline) {
    baseline_time = std::max(baseline_time, last_write_time(Path(plugin.path), error));
    auto const* const twin = find_by_name(candidate, plugin.name);
    if (twin != nullptr && twin->path != plugin.path && is_same_file(twin->path, plugin.path))
      suspects.insert(weakly_canonical(Path(plugin.path), error));
  }
  auto const of_baseline = library_files(baseline);
  for (auto const& library : library_files(candidate)) {
    auto const holds_it = [&](Path const& folder) { return is_inside(library, folder); };
    if (of_baseline.contains(library) &&
        (std::ranges::any_of(folders, holds_it) || last_write_time(library, error) > baseline_time))
      suspects.insert(library);
  }
  return suspects;
}

/// If `loaded` belongs to another side, returns the side's own differing file at the same place.
std::optional<Path> copy_passed_over(std::vector<Side> const& sides, Side const& side,
                                     Path const& loaded) {
  if (is_inside(loaded, side.folder())) return std::nullopt;
  for (auto const& other : sides) {
    if (!is_inside(loaded, other.folder())) continue;
    auto copy = side.folder() / relative(loaded, other.folder());
    if (std::error_code error; exists(copy, error) && !is_same_build(copy, loaded)) return copy;
  }
  return std::nullopt;
}

}  // namespace

bool is_own_file(Path const& file, Side const& side) {
  // Variables or a compiler of its own can change any plugin's speed.
  if (side.kind == Side::Kind::selection || !side.variables.empty()) return true;
  auto const [first, last] = side.libraries.copies.equal_range(file.filename());
  return std::ranges::count(side.plugins, file, &PluginFile::path) > 0 || file == side.path ||
         std::any_of(first, last,
                     [&](auto const& copy) { return is_same_file(copy.second, file); }) ||
         (side.is_folder() && is_inside(file, side.path));
}

void require_own_libraries(PluginRecord const& plugin, OwnLibraries const& own) {
  for (auto const& library : plugin.libraries) {
    auto const [first, last] = own.copies.equal_range(Path(library.path).filename());
    if (first == last || std::any_of(first, last, [&](auto const& copy) {
          return is_same_build(copy.second, library.path);
        }))
      continue;
    throw InputError(
        fmt::format("{} loads {}, although its side, {}, has its own copy, {}. An RPATH, a library "
                    "named by its "
                    "whole path, or LD_LIBRARY_PATH leads there; link with -Wl,--enable-new-dtags, "
                    "or build each "
                    "side in a folder of its own",
                    plugin.path, library.path, plugin.side, first->second.string()));
  }
}

std::optional<std::string> find_mix_up(std::vector<Side> const& sides, Side const& side,
                                       std::vector<LoadedFile> const& files) {
  if (!side.is_folder()) return std::nullopt;
  for (auto const& file : files) {
    if (loader_of(file.path) != nullptr && is_inside(file.path, side.repository) &&
        !is_inside(file.path, side.path)) {
      return fmt::format(
          "{} imported {} from the working tree, in place of its own copy; run from the folder "
          "that the import starts from, or have the plugin add a path from its own file",
          side.label, file.path);
    }
    if (auto const copy = copy_passed_over(sides, side, file.path)) {
      return fmt::format(
          "{} opened {} in place of its own {}; build each side in a folder of its own", side.label,
          file.path, copy->string());
    }
  }
  return std::nullopt;
}

std::vector<std::string> warnings_about_sides(std::vector<Side> const& sides,
                                              std::vector<PluginRecord> const& plugins) {
  std::vector<std::string> warnings;
  for (std::size_t i = 1; i < sides.size(); ++i) {
    auto const& label = sides[i].label;
    auto const own = plugins_of_side(plugins, label);
    auto const twin = std::find_if(sides.begin(), sides.begin() + i, [&](Side const& other) {
      return other.variables == sides[i].variables &&
             std::ranges::equal(
                 plugins_of_side(plugins, other.label), own,
                 [](auto const& x, auto const& y) { return !build_difference(x, y); });
    });
    if (twin->label != label && !own.empty()) {
      // A revision is never out of date, and most commits leave the benchmarks as they were.
      if (!sides[i].revision || !twin->revision) {
        warnings.push_back(
            fmt::format("{} and {} are the same build, in their plugins and the libraries that "
                        "those load; is one "
                        "of them out of date?",
                        twin->label, label));
      }
      continue;
    }
    // Sides with their own variables are meant to share files, and a revision has all of its own.
    if (sides[i].variables != sides[0].variables || (sides[i].revision && sides[0].revision))
      continue;
    for (auto const& library : suspect_shared_files(plugins_of_side(plugins, sides[0].label), own,
                                                    {sides[0].folder(), sides[i].folder()})) {
      warnings.push_back(
          fmt::format("{} and {} both load {}, so a change in it cannot show; give each side a "
                      "folder with its own copy",
                      sides[0].label, label, library.string()));
    }
  }
  for (auto const& side : sides) {
    if (side.revision && side.revision->no_benchmarks)
      warnings.push_back(side.label +
                         " has no benchmarks. To run today's on older code, list their files under "
                         "`overlay` in the manifest's `build`");
  }
  return warnings;
}

}  // namespace benchdock::host
