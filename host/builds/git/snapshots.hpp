// Lists the files of a commit or of the working tree, submodules included.
#pragma once

#include <memory>
#include <set>

#include "builds/git/disk_file.hpp"
#include "builds/git/repository.hpp"

namespace benchdock::host {

/// What a snapshot takes from one repository, which is the project's or a submodule's.
struct Checkout {
  Repository repository;
  std::string commit;  // empty before the repository's first commit
  std::optional<std::string>
      index;         // a working tree's, as `git update-index --index-info` reads it
  std::string tags;  // as the lines of a packed-refs file
};

/// A state of the project: what its checkouts hold, less `removed`, plus `from_disk`. All paths
/// start from the top of the project's repository.
struct Snapshot {
  std::map<std::string, Checkout> checkouts;  // by their folders: "", or a path that ends in "/"
  std::set<std::string> removed;
  std::map<std::string, std::shared_ptr<DiskFile const>> from_disk;

  /// The outcome. It maps each file to "MODE ID", where the id is git's or that of a DiskFile.
  std::map<std::string, std::string> files;
  /// The commit of each submodule that the user's clone lacks. Its folder stays empty.
  std::map<std::string, std::string> missing_submodules;

  /// Returns a digest of `files`, which is the same on every machine.
  std::string digest() const;
};

/// All functions throw InputError.
class Snapshots {
 public:
  /// Files under `left_out`, which is the cache, are never part of the working tree.
  Snapshots(Repository repository, Path left_out)
      : repository_(std::move(repository)), left_out_(std::move(left_out)) {}

  Snapshot of_commit(std::string const& commit) const;

  /// Has the tracked files as they are now, and the new files that git does not ignore, except what
  /// a build has made. It is taken once, so later edits do not reach the command.
  Snapshot const& of_working_tree();

  /// Replaces a file or a folder of the snapshot with that of the working tree. If git ignores the
  /// path itself, as it might downloaded data, all that lies there is taken.
  void overlay(Snapshot& snapshot, std::string const& path);

 private:
  void add_working_tree(Repository const& repository, std::string const& prefix,
                        Snapshot& snapshot) const;
  Snapshot part_of_working_tree(std::string const& path);

  Repository repository_;
  Path left_out_;
  std::optional<Snapshot> working_tree_;
  std::map<std::string, Snapshot> overlays_;
};

/// Throws InputError if a submodule is missing from one snapshot, and the other does not have it
/// missing at the same commit. The sides would then hide a difference, or show a false one.
void require_same_missing_submodules(Snapshot const& one, Snapshot const& other);

}  // namespace benchdock::host
