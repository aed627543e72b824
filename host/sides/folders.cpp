// Walks a folder breadth first, following symbolic links but never in a circle.
#include "sides/folders.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "support/error.hpp"

namespace benchdock::host {
namespace {

std::set<Path> entries_of(Path const& folder) {
  std::error_code error;
  std::set<Path> entries;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error))
    entries.insert(entry.path());
  if (error)
    throw InputError("cannot search " + folder.string() + " for plugins: " + error.message());
  return entries;
}

/// What an interpreter has installed is thousands of files, none of them the user's.
bool is_package_folder(Path const& folder) { return folder.filename() == "site-packages"; }

}  // namespace

std::vector<Path> files_under(Path const& top, bool (*is_wanted)(Path const&),
                              std::vector<Side> const& others) {
  auto const is_another_side = [&](Path const& path) {
    return std::ranges::any_of(others,
                               [&](Side const& other) { return is_same_file(other.path, path); });
  };
  std::vector<Path> found;
  std::set<Path> seen{canonical(top)};
  for (std::deque folders{top}; !folders.empty(); folders.pop_front()) {
    for (auto const& path : entries_of(folders.front())) {
      std::error_code error;
      if (!is_directory(path, error)) {
        if (is_wanted(path) && !is_another_side(path)) found.push_back(path);
      } else if (path.filename() != ".git" && !is_package_folder(path) && !is_another_side(path) &&
                 !is_inside(top, path) && seen.insert(canonical(path)).second) {
        folders.push_back(path);
      }
    }
  }
  return found;
}

std::vector<Path> files_within(Path const& top) {
  std::vector<Path> found;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           next(top, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       next != end; next.increment(error)) {
    if (next->path().filename() == ".git" || is_package_folder(next->path())) {
      next.disable_recursion_pending();
    } else if (next->is_symlink(error) || !next->is_directory(error)) {
      found.push_back(next->path());
    }
  }
  return found;
}

}  // namespace benchdock::host
