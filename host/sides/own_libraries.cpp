// Follows the needed libraries from a side's plugins, and looks for each within the side.
#include "sides/own_libraries.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

#include "builds/binaries.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/loaders.hpp"

namespace benchdock::host {
namespace {

bool is_present(Path const& path) {
  std::error_code error;
  return exists(path, error);
}

std::optional<Path> find_in(std::vector<Path> const& folders, Path const& name) {
  for (auto const& folder : folders) {
    if (is_present(folder / name)) return folder / name;
  }
  return std::nullopt;
}

/// Returns whether the folder is too general to be one side's build tree: anyone may write to it,
/// as to /tmp, or it is the home folder or above, or it lies directly under the root.
bool is_general_folder(Path const& folder) {
  using std::filesystem::perms;
  return (status(folder).permissions() & perms::others_write) != perms::none ||
         is_inside(home_folder(), folder) || !folder.parent_path().has_relative_path();
}

class LibrarySearch {
 public:
  LibrarySearch(std::vector<Side> const& sides, Side const& side, std::vector<Path> library_path)
      : sides_(sides), own_(side), library_path_(std::move(library_path)), roots_{own_.folder()} {
    // A side such as old/bench may have its libraries in old/core.
    auto const holds_another_side = [&](Path const& folder) {
      return std::ranges::any_of(sides, [&](Side const& other) {
        return &other != &own_ && is_inside(other.folder(), folder);
      });
    };
    for (auto above = canonical(own_.folder()).parent_path();
         !holds_another_side(above) && !is_general_folder(above); above = above.parent_path())
      roots_.push_back(above);
    found_.folders = {own_.folder()};
  }

  OwnLibraries run(std::vector<Path> const& plugins) {
    std::set<Path> seen;
    for (queue_.assign(plugins.begin(), plugins.end()); !queue_.empty(); queue_.pop_front()) {
      try {
        if (seen.insert(queue_.front()).second) follow(queue_.front());
      } catch (InputError const&) {
        continue;  // The loader reports a damaged file, if it is ever needed.
      }
    }
    return std::move(found_);
  }

 private:
  void follow(Path const& file) {
    ElfFile const elf(file);
    std::vector<Path> folders{own_.folder()};
    auto const searched = library_folders_of(file);
    for (auto const& named : searched) {
      if (is_inside(named, own_.folder())) {
        folders.push_back(named);
      } else if (auto const copy = copy_of_folder(named)) {
        // This also serves libraries that are opened later, with dlopen.
        add_folder(folders.emplace_back(*copy));
      }
    }
    for (auto const& name : elf.needed_libraries()) {
      auto const needed = Path(name).filename();
      auto copy = find_in(folders, needed);
      if (!copy) {
        copy = copy_elsewhere(needed);
        if (copy) add_folder(copy->parent_path());
      }
      if (copy) found_.copies.emplace(needed, *copy);
      auto found = copy ? copy : find_in(library_path_, needed);
      if (!found) found = find_in(searched, needed);
      if (found) {
        found_.resolved.try_emplace(needed, *found);
        queue_.push_back(canonical(found->parent_path()) / needed);
      }
    }
  }

  /// Returns the side's nearest folder whose path ends as `original` does.
  std::optional<Path> copy_of_folder(Path const& original) const {
    for (auto const& root : roots_) {
      for (auto tail = original.lexically_normal().relative_path(); !tail.empty() && tail != ".";
           tail = tail.lexically_relative(*tail.begin())) {
        if (is_present(root / tail)) return root / tail;
      }
    }
    return std::nullopt;
  }

  /// Looks for the library in the side itself, where no search path led to it. A file in a
  /// subfolder is used only if another side also has one of that name, since a single one may be
  /// unrelated.
  std::optional<Path> copy_elsewhere(Path const& name) const {
    if (auto near = find_in(roots_, name)) return near;
    auto const copy = copy_in(own_, name);
    auto const holders = std::ranges::count_if(
        sides_, [&](Side const& side) { return copy_in(side, name).has_value(); });
    return holders > 1 ? copy : std::nullopt;
  }

  static std::optional<Path> copy_in(Side const& side, Path const& name) {
    for (auto const& path : side.shared_objects) {
      // A folder with a C or C++ runtime is a toolchain that happens to lie in the build tree.
      if (path.filename() == name && !is_present(path.parent_path() / "libstdc++.so.6") &&
          !is_present(path.parent_path() / "libc.so.6")) {
        return path;
      }
    }
    return std::nullopt;
  }

  void add_folder(Path const& folder) {
    if (std::ranges::count(found_.folders, folder) == 0) found_.folders.push_back(folder);
  }

  std::vector<Side> const& sides_;
  Side const& own_;
  std::vector<Path> library_path_;
  std::vector<Path> roots_;  // the side's folder, and those above it that hold no other side
  std::deque<Path> queue_;
  OwnLibraries found_;
};

/// The libraries that one side's plugins were linked with, by name.
using BundledLibraries = std::map<std::string, FileLayouts const*>;

/// Returns whether `side` must load the library from its plugin's bundle, and not from disk. That
/// is so if another side would load the same file from disk, and that file is not the build that
/// `side` was linked with. If no side was linked with it, the library was rebuilt alone, and the
/// last side keeps it.
bool needs_bundled_copy(std::vector<Side> const& all, std::vector<BundledLibraries> const& bundled,
                        std::size_t side, std::string const& name) {
  // The loader may yet find it in the system's folders, as after an install.
  if (!all[side].libraries.resolved.contains(name)) return side + 1 < all.size();
  auto const& file = all[side].libraries.resolved.at(name);
  auto const was_linked_with_it = [&, id = build_id_of(file)](std::size_t i) {
    return bundled[i].contains(name) && bundled[i].at(name)->build_id == id;
  };
  for (std::size_t other = 0; other < all.size() && !was_linked_with_it(side); ++other) {
    bool const shares_it = all[other].libraries.resolved.contains(name) &&
                           is_same_file(all[other].libraries.resolved.at(name), file);
    if (shares_it && (other > side || was_linked_with_it(other))) return true;
  }
  return false;
}

/// Returns the side's native plugins, its programs, and the executables that its commands name.
std::vector<Path> linked_files_of(Side const& side) {
  std::vector<Path> files;
  for (auto const& file : side.programs) {
    if (file.program && !is_script_file(file.path)) files.push_back(file.path);
    for (auto const& [word, path] : file.executables) files.push_back(path);
  }
  for (auto const& plugin : side.plugins) {
    if (plugin.fault.empty() && loader_of(plugin.path) == nullptr) files.push_back(plugin.path);
  }
  return files;
}

}  // namespace

void find_own_libraries(std::vector<Side>& sides, std::vector<Path> const& library_path,
                        LayoutStore& store) {
  std::vector<BundledLibraries> bundled(sides.size());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i].folder().empty()) continue;
    auto const files = linked_files_of(sides[i]);
    sides[i].libraries = LibrarySearch(sides, sides[i], library_path).run(files);
    for (auto const& linked : files) {
      for (auto const& file : store.read(linked)) {
        if (!file.as_linked.empty()) bundled[i].try_emplace(file.name, &file);
      }
    }
  }
  for (std::size_t i = 0; i < sides.size(); ++i) {
    auto& own = sides[i].libraries;
    for (auto const& [name, library] : bundled[i]) {
      if (!needs_bundled_copy(sides, bundled, i, name)) continue;
      auto const on_disk = own.resolved.contains(name) ? own.resolved.at(name) : Path();
      auto const copy = store.as_linked(*library, on_disk);
      // The copy's own $ORIGIN no longer leads to the libraries that it needs.
      if (!on_disk.empty())
        std::ranges::move(library_folders_of(on_disk), std::back_inserter(own.folders));
      own.folders.insert(own.folders.begin(), copy.parent_path());
      own.copies.erase(name);
      own.copies.emplace(name, copy);
    }
  }
}

}  // namespace benchdock::host
