// Follows the needed libraries from a side's plugins, and looks for each within the side.
#include "builds/own_libraries.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

bool is_present(Path const& path) {
  std::error_code error;
  return exists(path, error);
}

/// Returns whether the folder holds all sorts of things, as /tmp and the home folder do.
bool is_general_folder(Path const& folder) {
  using std::filesystem::perms;
  return (status(folder).permissions() & perms::others_write) != perms::none ||
         is_inside(home_folder(), folder) || !folder.parent_path().has_relative_path();
}

class LibrarySearch {
 public:
  LibrarySearch(std::vector<SideFiles> const& sides, std::size_t side)
      : sides_(sides), own_(sides[side]), roots_{own_.folder} {
    // A side such as old/bench may have its libraries in old/core.
    auto const holds_another_side = [&](Path const& folder) {
      return std::ranges::any_of(sides, [&](SideFiles const& other) {
        return &other != &own_ && is_inside(other.folder, folder);
      });
    };
    for (auto above = canonical(own_.folder).parent_path();
         !holds_another_side(above) && !is_general_folder(above); above = above.parent_path())
      roots_.push_back(above);
    found_.folders = {own_.folder};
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
    std::vector<Path> folders{own_.folder};
    for (auto const& text : elf.library_folders()) {
      if (text.starts_with("$ORIGIN")) {
        folders.emplace_back(file.parent_path().string() + text.substr(text.find('N') + 1));
      } else if (is_inside(text, own_.folder)) {
        folders.emplace_back(text);
      } else if (auto const copy = copy_of_folder(text)) {
        // This also serves libraries that are opened later, with dlopen.
        add_folder(folders.emplace_back(*copy));
      }
    }
    for (auto const& name : elf.needed_libraries()) {
      auto const needed = Path(name).filename();
      auto const folder =
          std::ranges::find_if(folders, [&](Path const& at) { return is_present(at / needed); });
      auto const copy = folder != folders.end() ? *folder / needed : copy_elsewhere(needed);
      if (!copy) continue;
      if (folder == folders.end()) add_folder(copy->parent_path());
      found_.copies.emplace(needed, *copy);
      queue_.push_back(copy->lexically_normal());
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

  /// Returns a copy that no search path leads to. It counts only if another side has one too.
  std::optional<Path> copy_elsewhere(Path const& name) const {
    for (auto const& root : roots_) {
      if (is_present(root / name)) return root / name;
    }
    auto const copy = copy_in(own_, name);
    auto const holders = std::ranges::count_if(
        sides_, [&](SideFiles const& side) { return copy_in(side, name).has_value(); });
    return holders > 1 ? copy : std::nullopt;
  }

  static std::optional<Path> copy_in(SideFiles const& side, Path const& name) {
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

  std::vector<SideFiles> const& sides_;
  SideFiles const& own_;
  std::vector<Path> roots_;  // the side's folder, and those above it that hold no other side
  std::deque<Path> queue_;
  OwnLibraries found_;
};

}  // namespace

OwnLibraries find_own_libraries(std::vector<SideFiles> const& sides, std::size_t side,
                                std::vector<Path> const& plugins) {
  return LibrarySearch(sides, side).run(plugins);
}

}  // namespace benchdock::host
