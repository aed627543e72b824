// Walks a side's folder breadth first, following symbolic links but never in a circle.
#include "builds/side_files.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "model/plugin_file.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/loaders.hpp"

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
                              std::vector<Path> const& others) {
  auto const is_another_side = [&](Path const& path) {
    return std::ranges::any_of(others,
                               [&](Path const& other) { return is_same_file(other, path); });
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

std::vector<SideFiles> find_side_files(std::vector<SidePath> const& sides) {
  std::vector<Path> paths(sides.size());
  std::ranges::transform(sides, paths.begin(), &SidePath::path);
  std::vector<SideFiles> all;
  for (auto const& side : sides) {
    if (side.files) {
      bool const has_only_files = side.path.empty() && !side.files->empty();
      all.push_back({has_only_files ? side.files->front().parent_path() : side.path,
                     !side.path.empty(), *side.files, true});
    } else if (is_directory(side.path)) {
      all.push_back({side.path, true, files_under(side.path, is_shared_object_name, paths)});
    } else {
      all.push_back({side.path.parent_path(), false, {side.path}});
    }
  }
  return all;
}

bool is_compiled(Path const& file) {
  std::error_code error;
  auto const start = is_regular_file(file, error) ? read_start(file, 8) : "";
  return start.starts_with(ELFMAG) || start.starts_with("BC\xC0\xDE") || start == "!<arch>\n" ||
         start == "!<thin>\n";
}

bool is_plugin_file(Path const& file) {
  if (loader_of(file) != nullptr) return declaration_in(file).has_value();
  try {
    return ElfFile(file).is_plugin();
  } catch (InputError const&) {
    return false;
  }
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
