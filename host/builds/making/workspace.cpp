// A stale object would make two sides the same and let a slowdown pass, so in doubt the build
// starts afresh.
#include "builds/making/workspace.hpp"

#include <algorithm>
#include <array>

#include "model/plugin_file.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

struct Changes {
  std::vector<Path> edited;
  std::vector<Path> added_or_removed;
};

Changes changes_between(Snapshot const& before, Snapshot const& after) {
  Changes changes;
  for (auto const& [path, entry] : after.files) {
    auto const old = before.files.find(path);
    if (old == before.files.end()) {
      changes.added_or_removed.emplace_back(path);
    } else if (old->second != entry) {
      changes.edited.emplace_back(path);
    }
  }
  for (auto const& [path, entry] : before.files) {
    if (!after.files.contains(path)) changes.added_or_removed.emplace_back(path);
  }
  return changes;
}

bool is_cmake_file(Path const& path) {
  return path.filename() == "CMakeLists.txt" || path.extension() == ".cmake";
}

/// CMake keeps an option's old default in its cache, and leaves the files of removed targets. Its
/// objects can stay, since it rebuilds those whose flags have changed.
void forget_configuration(Workspace const& workspace, Snapshot const& snapshot) {
  for (auto const& file : made_files(workspace, snapshot)) {
    if (file.filename() == "CMakeCache.txt" || is_shared_object_name(file)) remove(file);
  }
}

/// Returns whether a build that we know nothing of can be trusted to follow the changes. Many
/// Makefiles know only that an object depends on its own source. Ninja also tracks headers and
/// flags.
bool can_build_on(Workspace const& workspace, Snapshot const& snapshot, Changes changes,
                  Snapshots const& snapshots) {
  auto const is_code = [](Path const& path) {
    return is_source_name(path) ||
           std::ranges::count(std::array{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"},
                              path.extension().string()) > 0;
  };
  auto const is_script = [](Path const& path) {
    return path.extension() == ".mk" ||
           lower(path.filename().string()).find("makefile") != std::string::npos;
  };
  auto const is_document = [](Path const& path) {
    return path.extension() == ".md" || path.extension() == ".rst";
  };
  // A wildcard may pick up a new source, and an archive may keep a removed one.
  if (std::ranges::any_of(changes.added_or_removed, is_code) ||
      std::ranges::any_of(changes.added_or_removed, is_script))
    return false;
  std::erase_if(changes.edited, is_document);
  auto const is_ninja_file = [](Path const& file) { return file.filename() == ".ninja_deps"; };
  // Other files may hold defaults that Ninja's generator reads only once.
  if (std::ranges::any_of(made_files(workspace, snapshot), is_ninja_file))
    return std::ranges::all_of(changes.edited, is_code);
  std::vector<std::string> includes;
  for (auto const& path : changes.edited) {
    for (char const end : {'"', '>'}) includes.push_back(path.filename().string() + end);
  }
  return std::ranges::all_of(changes.edited, is_source_name) &&
         !snapshots.contains(workspace.source(), workspace.index(), includes,
                             {"*.c*", "*.h*", "*.in[cl]"});
}

}  // namespace

std::vector<Path> made_files(Workspace const& workspace, Snapshot const& snapshot) {
  std::vector<Path> files;
  for (auto const& folder : {workspace.build(), workspace.source()}) {
    for (auto const& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!is_directory(entry.symlink_status()) &&
          !snapshot.files.contains(entry.path().lexically_relative(workspace.source())))
        files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void switch_workspace(Workspace const& workspace, Snapshot const& snapshot, Snapshots& snapshots,
                      bool uses_cmake) {
  // If the last switch was cut short, the index does not tell what the folder holds.
  auto const unfinished = workspace.folder / "switching";
  if (exists(unfinished)) {
    for (auto const& path :
         {workspace.source(), workspace.build(), workspace.index(), workspace.index() += ".lock"})
      remove_all(path);
  }
  write_file(unfinished, "");
  create_directories(workspace.source());
  create_directories(workspace.build());
  auto const changes = changes_between(snapshots.checked_out(workspace.index()), snapshot);
  snapshots.check_out(snapshot, workspace.source(), workspace.index());

  if (!uses_cmake && !can_build_on(workspace, snapshot, changes, snapshots)) {
    for (auto const& file : made_files(workspace, snapshot)) remove(file);
    remove_all(workspace.build());
    create_directory(workspace.build());
  } else if (std::ranges::any_of(changes.edited, is_cmake_file) ||
             std::ranges::any_of(changes.added_or_removed, is_cmake_file)) {
    forget_configuration(workspace, snapshot);
  }
  remove(unfinished);
}

}  // namespace benchdock::host
