// Walks a side's folder breadth first, following symbolic links but never in a circle.
#include "builds/side_files.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "model/plugin_file.hpp"
#include "support/elf.hpp"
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

std::vector<Path> shared_objects_under(Path const& top, std::vector<SidePath> const& sides) {
  auto const is_another_side = [&](Path const& path) {
    return std::ranges::any_of(sides,
                               [&](SidePath const& side) { return is_same_file(side.path, path); });
  };
  std::vector<Path> found;
  std::set<Path> seen{canonical(top)};
  for (std::deque folders{top}; !folders.empty(); folders.pop_front()) {
    for (auto const& path : entries_of(folders.front())) {
      std::error_code error;
      if (!is_directory(path, error)) {
        if (is_shared_object_name(path) && !is_another_side(path)) found.push_back(path);
      } else if (path.filename() != ".git" && !is_another_side(path) && !is_inside(top, path) &&
                 seen.insert(canonical(path)).second) {
        folders.push_back(path);
      }
    }
  }
  return found;
}

}  // namespace

std::vector<SideFiles> find_side_files(std::vector<SidePath> const& sides) {
  std::vector<SideFiles> all;
  all.reserve(sides.size());
  for (auto const& side : sides) {
    all.push_back(is_directory(side.path)
                      ? SideFiles{side.path, true, shared_objects_under(side.path, sides)}
                      : SideFiles{side.path.parent_path(), false, {side.path}});
  }
  return all;
}

std::string build_id_of(Path const& file) {
  try {
    return ElfFile(file).build_id();
  } catch (InputError const&) {
    return {};
  }
}

std::vector<Path> library_folders_of(Path const& file) {
  std::vector<Path> folders;
  for (auto text : ElfFile(file).library_folders()) {
    for (std::string_view const origin : {"$ORIGIN", "${ORIGIN}"}) {
      if (text.starts_with(origin)) text.replace(0, origin.size(), file.parent_path());
    }
    folders.emplace_back(text);
  }
  return folders;
}

std::optional<Path> copy_passed_over(std::vector<SideFiles> const& sides, std::size_t side,
                                     Path const& loaded) {
  if (is_inside(loaded, sides[side].folder)) return std::nullopt;
  for (auto const& other : sides) {
    if (!is_inside(loaded, other.folder)) continue;
    auto copy = sides[side].folder / relative(loaded, other.folder);
    if (std::error_code error; exists(copy, error) && !is_same_build(copy, loaded)) return copy;
  }
  return std::nullopt;
}

bool is_same_build(Path const& one, Path const& other) {
  if (is_same_file(one, other)) return true;
  auto const id = build_id_of(one);
  return id.empty() ? read_if_present(one) == read_if_present(other) : id == build_id_of(other);
}

}  // namespace benchdock::host
