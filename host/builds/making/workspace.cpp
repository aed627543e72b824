// A stale object would make two sides the same and let a slowdown pass, so in doubt the build
// starts afresh.
#include "builds/making/workspace.hpp"

#include <algorithm>
#include <array>

#include "builds/side_files.hpp"
#include "model/plugin_file.hpp"

namespace benchdock::host {
namespace {

/// How two snapshots differ, leaving documents aside.
struct Changes {
  std::vector<Path> edited;
  std::vector<Path> added_or_removed;
  bool has_links = false;  // build tools see only the time of a link's target, which may be old
};

Changes changes_between(Snapshot const& before, Snapshot const& after) {
  Changes changes;
  auto const note = [&](std::vector<Path>& list, Path const& path, std::string const& entry) {
    if (path.extension() == ".md" || path.extension() == ".rst") return;
    list.push_back(path);
    changes.has_links = changes.has_links || is_link_entry(entry);
  };
  for (auto const& [path, entry] : after.files) {
    auto const old = before.files.find(path);
    if (old == before.files.end()) {
      note(changes.added_or_removed, path, entry);
    } else if (old->second != entry) {
      note(changes.edited, path, entry);
    }
  }
  for (auto const& [path, entry] : before.files) {
    if (!after.files.contains(path)) note(changes.added_or_removed, path, entry);
  }
  return changes;
}

bool is_code(Path const& path) {
  return is_source_name(path) ||
         std::ranges::count(std::array{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"},
                            path.extension().string()) > 0;
}

/// CMake rebuilds an object whose headers or flags have changed. But it keeps an option's old
/// default in its cache, leaves the files of removed targets, and builds an ExternalProject only
/// once.
void tidy_after_cmake(std::vector<Path> const& made, Changes const& changes) {
  bool const keeps_configuration = std::ranges::all_of(changes.edited, is_code) &&
                                   std::ranges::all_of(changes.added_or_removed, is_code);
  for (auto const& file : made) {
    bool const is_stamp =
        file.string().ends_with("-build") && file.parent_path().string().ends_with("stamp");
    if (is_stamp || (!keeps_configuration &&
                     (file.filename() == "CMakeCache.txt" || is_shared_object_name(file))))
      remove(file);
  }
}

/// Returns whether the objects of a build that we know nothing of can stay. Many Makefiles know
/// only that an object depends on its own source. Ninja also tracks headers.
bool can_keep_objects(Workspace const& workspace, Changes const& changes, bool uses_ninja,
                      Snapshots const& snapshots) {
  if (!changes.added_or_removed.empty()) return false;
  if (uses_ninja) return std::ranges::all_of(changes.edited, is_code);
  std::vector<std::string> includes;
  for (auto const& path : changes.edited) {
    for (char const end : {'"', '>'}) includes.push_back(path.filename().string() + end);
  }
  return std::ranges::all_of(changes.edited, is_source_name) &&
         !snapshots.contains(workspace.source(), workspace.index(), includes,
                             {"*.c*", "*.h*", "*.in[cl]"});
}

void remove_stale_files(Workspace const& workspace, std::vector<Path> const& made,
                        Changes const& changes, bool uses_cmake, Snapshots const& snapshots) {
  bool const uses_ninja = std::ranges::count(made, Path(".ninja_deps"), &Path::filename) > 0;
  if (uses_cmake && !changes.has_links) return tidy_after_cmake(made, changes);
  if (changes.has_links || !can_keep_objects(workspace, changes, uses_ninja, snapshots)) {
    for (auto const& file : made) remove(file);
    remove_all(workspace.build());
    create_directory(workspace.build());
  } else if (!uses_ninja) {
    // A Makefile often does not know which libraries a link depends on.
    for (auto const& file : made) {
      if (is_compiled(file) && file.extension() != ".o") remove(file);
    }
  }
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

  remove_stale_files(workspace, made_files(workspace, snapshot), changes, uses_cmake, snapshots);
  remove(unfinished);
}

}  // namespace benchdock::host
