// Each unpacked file keeps its name, and gets a folder of its own.
#include "builds/layouts/layout_store.hpp"

#include <algorithm>
#include <array>

#include "builds/binaries.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "model/layouts.hpp"
#include "support/elf.hpp"

namespace benchdock::host {
namespace {

/// Returns whether the file's code can find out where the file lies.
bool may_look_around(Path const& file) {
  if (is_executable(file)) return true;
  auto const imported = ElfFile(file).imported_symbols();
  return std::ranges::any_of(std::array{"dladdr", "dladdr1", "dlinfo", "dlopen", "dl_iterate_phdr"},
                             [&](char const* name) { return imported.contains(name); });
}

}  // namespace

Bundle const& LayoutStore::read(Path const& file) {
  std::scoped_lock const lock(mutex_);
  auto const [entry, is_new] = bundles_.try_emplace(file);
  if (!is_new) return entry->second;
  entry->second = read_bundle(file);
  auto const build = entry->second.empty() ? std::nullopt : BuildFolder::around(canonical(file));
  for (auto& layouts : entry->second) {
    by_build_id_.try_emplace(layouts.build_id, &layouts);
    if (!build) layouts.deferred_count = 0;
    if (build && layouts.deferred_count > 0)
      deferred_[&layouts] = build->links() / layouts.deferred_link;
  }
  return entry->second;
}

std::size_t LayoutStore::count_of(FileLayouts const& listed) const {
  auto const link = deferred_.find(&listed);
  return link != deferred_.end() && failed_.contains(link->second) ? 1 : listed.count();
}

FileLayouts const* LayoutStore::find(LoadedFile const& file) {
  // The file's own bundle comes first, as a project may give all its builds one id.
  if (auto const& own = read(file.path); !own.empty() && own.front().build_id == file.build_id)
    return &own.front();
  auto const found = by_build_id_.find(file.build_id);
  return found != by_build_id_.end() ? found->second : nullptr;
}

std::size_t LayoutStore::count_of(LoadedFile const& file) {
  std::scoped_lock const lock(mutex_);
  auto const* const layouts = find(file);
  return layouts != nullptr ? count_of(*layouts) : 1;
}

void LayoutStore::link(LoadedFile const& file, std::size_t count, BuildEvents const& events) {
  std::scoped_lock const lock(mutex_);
  auto const found = deferred_.find(find(file));
  if (found == deferred_.end() || failed_.contains(found->second)) return;
  auto const& [listed, folder] = *found;
  auto& sweeps = sweeps_[folder];
  try {
    while (sweeps.size() * sweep_length < std::min(count, listed->deferred_count))
      sweeps.push_back(link_sweep(*listed, folder, sweeps.size() * sweep_length, events));
  } catch (InputError const& error) {
    // Rounds have been measured on the promise of further layouts.
    if (!sweeps.empty()) throw;
    events.on_warning(file.path + " has only one code layout: " + error.what());
    failed_.insert(folder);
  }
}

Fingerprints const* LayoutStore::fingerprints_of(Path const& file) {
  std::scoped_lock const lock(mutex_);
  auto const [entry, is_new] = fingerprints_.try_emplace(file);
  auto& prints = entry->second;
  try {
    if (auto const* const own = is_new ? find({file, build_id_of(file)}) : nullptr;
        own != nullptr && !own->fingerprints.empty()) {
      auto taken = unpack_fingerprints(*own);
      if (taken.code == digest_of_code(file)) prints = std::move(taken);
    }
  } catch (InputError const&) {
    return nullptr;  // The file is then compared as a whole.
  }
  return prints ? &*prints : nullptr;
}

Path LayoutStore::new_folder() {
  if (!scratch_) scratch_.emplace();
  auto folder = scratch_->path() / std::to_string(folders_++);
  create_directory(folder);
  return folder;
}

/// Returns a new folder that looks like the file's own, through symbolic links, so that code still
/// finds the data that lies next to it or in ../share.
Path LayoutStore::mirror_folders(Path const& file) {
  constexpr int levels = 3;
  constexpr std::size_t max_links = 2000;
  std::vector<Path> way_down{absolute(file)};
  while (std::ssize(way_down) < levels && way_down.back().parent_path().has_relative_path())
    way_down.push_back(canonical(way_down.back().parent_path()));

  auto folder = new_folder();
  for (; true; way_down.pop_back()) {
    std::error_code error;
    std::size_t links = 0;
    for (auto const& entry :
         std::filesystem::directory_iterator(way_down.back().parent_path(), error)) {
      auto const name = entry.path().filename();
      // A link to a library that has layouts could be found before the layout.
      bool const has_layouts = std::ranges::any_of(by_build_id_, [&](auto const& item) {
        return item.second->name == name && item.second->is_library && count_of(*item.second) > 1;
      });
      if (name != way_down.back().filename() && !has_layouts)
        create_symlink(entry.path(), folder / name, error);
      if (++links == max_links) break;
    }
    if (way_down.size() == 1) return folder;
    create_directory(folder /= way_down.back().filename());
  }
}

/// Writes a file that stands in for `original`, under the same name.
Path LayoutStore::unpack(std::string const& bytes, Path const& original) {
  auto path = new_folder() / original.filename();
  write_file(path, bytes);
  permissions(path, std::filesystem::perms::owner_all);
  if (original.has_parent_path() && may_look_around(path)) {
    auto const mirrored = mirror_folders(original) / original.filename();
    rename(std::exchange(path, mirrored), mirrored);
  }
  return path;
}

Path LayoutStore::in_layout(LoadedFile const& file, std::size_t layout) {
  std::scoped_lock const lock(mutex_);
  // A case can call the op of a plugin that the plan does not know of.
  auto const ignore = [](auto const& /*text*/) {};
  link(file, layout % count_of(file) + 1, {ignore, ignore, ignore});
  if (count_of(file) == 1) return file.path;
  layout %= count_of(file);
  if (auto const found = unpacked_.find({file.path, layout}); found != unpacked_.end())
    return found->second;

  Path const original = file.path;
  auto const deferred = deferred_.find(find(file));
  auto const& packed = deferred != deferred_.end()
                           ? sweeps_[deferred->second].at(layout / sweep_length)
                           : *find(file);
  auto const index = deferred != deferred_.end() ? layout % sweep_length : layout;
  auto const path = unpack(unpack_layout(packed, packed.layouts.at(index)), original);
  originals_[path] = original;
  return unpacked_[{original, layout}] = path;
}

Path LayoutStore::as_linked(FileLayouts const& library, Path const& on_disk) {
  std::scoped_lock const lock(mutex_);
  return unpack(unpack_layout(library, library.as_linked),
                on_disk.empty() ? Path(library.name) : on_disk);
}

Path LayoutStore::original_of(Path const& path) const {
  std::scoped_lock const lock(mutex_);
  auto const found = originals_.find(path);
  return found != originals_.end() ? found->second : path;
}

}  // namespace benchdock::host
