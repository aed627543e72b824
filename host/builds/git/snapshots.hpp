// Lists the files of a commit or of the working tree, submodules included, and writes them out
// elsewhere.
#pragma once

#include <set>

#include "builds/git/repository.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// A state of the project.
struct Snapshot {
  /// Maps each file's path from the top of the repository to "MODE BLOB", as git lists them.
  std::map<std::string, std::string> files;
  std::vector<std::string> empty_submodules;  // those that were never initialised
};

inline bool is_link_entry(std::string const& entry) { return entry.starts_with("120000"); }

/// Git's new objects and indexes go to folders of benchdock's own. All functions throw InputError.
class Snapshots {
 public:
  /// Files under `left_out`, which is the cache, are never part of the working tree.
  Snapshots(Repository repository, Path left_out);

  Snapshot of_commit(std::string const& commit);

  /// Has the tracked files as they are now, and the new files that git does not ignore, except what
  /// a build has made. It is taken once, so later edits do not reach the command.
  Snapshot const& of_working_tree();

  /// Replaces a file or a folder of the snapshot with that of the working tree. If git ignores the
  /// path itself, as it might downloaded data, all that lies there is taken.
  void overlay(Snapshot& snapshot, std::string const& path);

  /// Makes `folder` hold the snapshot. `index` is a file that remembers what the folder holds, so
  /// that only the files that differ are written. Other files in the folder are left alone.
  void check_out(Snapshot const& snapshot, Path const& folder, Path const& index);

  /// Returns what the last check_out with this index wrote.
  Snapshot checked_out(Path const& index) const;

  /// Returns whether any file of the user's working tree contains one of the texts.
  bool working_tree_contains(std::vector<std::string> const& texts) const;

  /// Returns whether any checked-out file contains one of the texts. `globs` limits the files.
  bool contains(Path const& folder, Path const& index, std::vector<std::string> const& texts,
                std::vector<std::string> const& globs = {}) const;

 private:
  void add_commit(Repository const& repository, std::string const& commit,
                  std::string const& prefix, Snapshot& snapshot);
  void add_working_tree(Repository const& repository, std::string const& prefix,
                        Snapshot& snapshot);
  void add_files(Repository const& repository, std::set<std::string> const& paths,
                 std::string const& prefix, Snapshot& snapshot);
  Environment with_new_index();

  Repository repository_;
  Path left_out_;
  ScratchFolder scratch_;
  std::size_t indexes_ = 0;
  std::set<Path> object_stores_;
  std::optional<Snapshot> working_tree_;
  std::map<std::string, Snapshot> overlays_;
};

}  // namespace benchdock::host
