// Unpacks layouts into a temporary folder, as the workers come to need them.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "builds/layouts/bundle.hpp"
#include "builds/making/build_log.hpp"
#include "model/description.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// Layouts are found by build id, so they are used only for the very build that they were made
/// from. All functions throw InputError if a bundle is damaged. Threads may share a store.
class LayoutStore {
 public:
  /// Reads the file's bundle, unless that was done before, and returns it.
  Bundle const& read(Path const& file);

  /// Returns how many layouts the file has, which is 1 if no bundle knows it.
  std::size_t count_of(LoadedFile const& file);

  /// Links at least that many of the file's layouts, if its build has deferred them. If even the
  /// first cannot be linked, there is a warning, and the file has one layout. Throws Stopped.
  void link(LoadedFile const& file, std::size_t count, BuildEvents const& events);

  /// Returns null if the file has none, or has been changed since they were taken.
  Fingerprints const* fingerprints_of(Path const& file);

  /// Returns the file in that layout, or the file itself if it has only one.
  Path in_layout(LoadedFile const& file, std::size_t layout);

  /// Returns a copy of a library as it was when the bundle was made. `on_disk` is the file that it
  /// stands in for, or is empty.
  Path as_linked(FileLayouts const& library, Path const& on_disk);

  /// Returns the file of which `path` is a layout, or else `path`.
  Path original_of(Path const& path) const;

 private:
  FileLayouts const* find(LoadedFile const& file);
  std::size_t count_of(FileLayouts const& listed) const;
  Path new_folder();
  Path unpack(std::string const& bytes, Path const& original);
  Path mirror_folders(Path const& file);

  mutable std::recursive_mutex mutex_;
  std::optional<ScratchFolder> scratch_;
  std::size_t folders_ = 0;
  std::map<Path, Bundle> bundles_;
  std::map<std::string, FileLayouts const*> by_build_id_;
  std::map<FileLayouts const*, Path> deferred_;      // the folder of each such link
  std::map<Path, std::vector<FileLayouts>> sweeps_;  // those linked so far, by that folder
  std::set<Path> failed_;
  std::map<Path, std::optional<Fingerprints>> fingerprints_;
  std::map<std::pair<Path, std::size_t>, Path> unpacked_;
  std::map<Path, Path> originals_;
};

}  // namespace benchdock::host
