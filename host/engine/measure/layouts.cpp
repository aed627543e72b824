// A plugin's layout is loaded by its path. A library's is put first on LD_LIBRARY_PATH.
#include "engine/measure/layouts.hpp"

#include <algorithm>

#include "builds/binaries.hpp"
#include "engine/work/command_work.hpp"
#include "engine/work/program_work.hpp"
#include "model/layouts.hpp"
#include "planning/command_cases.hpp"
#include "support/loaders.hpp"

namespace benchdock::host {

namespace {

bool is_in_shell_command(std::string const& word, Instance const& instance,
                         PluginInfo const& plugin) {
  auto const& given = command_of(instance, plugin);
  return given.uses_shell && possible_programs({given}).contains(word);
}

}  // namespace

LayoutUse layout_use_of(Instance const& instance, Settings const& settings,
                        Launcher const& launcher) {
  auto const limit = static_cast<std::size_t>(settings.layouts.value_or(max_layouts));
  if (limit == 1) return {.is_turned_off = true};
  auto& store = launcher.layouts();
  LayoutUse use;
  auto const add = [&](LoadedFile const& file, bool matters) {
    auto const count = std::min(limit, store.count_of(file));
    use.count = common_layouts(use.count, count);
    if (count == 1 && matters && use.fixed_file.empty()) use.fixed_file = file.path;
  };
  for (auto const* const plugin : launcher.plugins_of(instance)) {
    if (plugin->is_script()) continue;  // No linker has placed its code.
    if (!plugin->path.empty()) add({plugin->path, plugin->build_id}, true);
    // A library that is the same on all sides, such as the system's, has the same luck on all.
    for (auto const& library : plugin->libraries)
      add(library, launcher.differs_between_sides(library));
    // A shell runs the file as it was linked, unless it finds it on the PATH.
    for (auto const& [word, file] : plugin->executables) {
      if (word.find('/') != std::string::npos && store.count_of(identify(file)) > 1 &&
          is_in_shell_command(word, instance, *plugin))
        use.fixed_file = file;
    }
  }
  return use;
}

void note_unswept_files(std::vector<LoadedFile> const& files, LayoutStore& store, LayoutUse& use) {
  for (auto const& file : files) {
    if (use.count == 1 || use.has_fixed_code() || store.original_of(file.path) != file.path)
      continue;
    if (loader_of(file.path) != nullptr) continue;
    // A case may have removed a library after loading it.
    if (std::error_code error; is_regular_file(Path(file.path), error) && store.count_of(file) > 1)
      use.fixed_file = file.path;
  }
}

WorkerSetup setup_in_layout(Instance const& instance, std::size_t layout,
                            Launcher const& launcher) {
  auto& store = launcher.layouts();
  auto setup = launcher.setup(instance);
  setup.relocate = [&store, layout](Path const& plugin) {
    return loader_of(plugin) != nullptr ? plugin
                                        : store.in_layout({plugin, build_id_of(plugin)}, layout);
  };
  auto const add = [&](LoadedFile const& file, bool is_library) {
    if (store.count_of(file) == 1) return;
    auto const unpacked = store.in_layout(file, layout);
    if (is_library)
      setup.library_folders.insert(setup.library_folders.begin(), unpacked.parent_path());
    // A layout has the RUNPATH of the build tree, which an install may have changed in the file.
    auto const searched = library_folders_of(unpacked);
    std::ranges::copy_if(
        library_folders_of(file.path), std::back_inserter(setup.last_library_folders),
        [&](Path const& folder) { return std::ranges::count(searched, folder) == 0; });
  };
  for (auto const* const plugin : launcher.plugins_of(instance)) {
    if (plugin->is_script()) continue;
    if (!plugin->path.empty()) add({plugin->path, plugin->build_id}, false);
    for (auto const& library : plugin->libraries) add(library, true);
  }
  return setup;
}

void link_layouts_of(Instance const& instance, std::size_t count, Launcher const& launcher) {
  auto const events = launcher.build_events();
  for (auto const* const plugin : launcher.plugins_of(instance)) {
    if (plugin->is_script()) continue;
    if (!plugin->path.empty())
      launcher.layouts().link({plugin->path, plugin->build_id}, count, events);
    for (auto const& library : plugin->libraries) launcher.layouts().link(library, count, events);
  }
}

void link_all_layouts(std::vector<Group const*> const& groups, Launcher const& launcher) {
  for (auto const* const group : groups) {
    auto const count = static_cast<std::size_t>(group->settings->layouts.value_or(max_layouts));
    for (auto const& member : group->members) {
      if (count > 1 && member.fault.empty()) link_layouts_of(member, count, launcher);
    }
  }
}

}  // namespace benchdock::host
