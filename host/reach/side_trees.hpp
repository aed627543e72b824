// Knows which file of one side stands for which of another.
#pragma once

#include <array>

#include "reach/file_contents.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// A baseline's file and a candidate's.
using FilePair = std::array<Path, 2>;

/// `which` is 0 for the baseline, and 1 for the candidate.
class SideTrees {
 public:
  /// `named` has the files that belong together wherever they lie, such as each side's plugin.
  SideTrees(Side const& baseline, Side const& candidate, std::vector<FilePair> const& named);

  Side const& side(std::size_t which) const { return *sides_[which]; }

  /// Returns the path from the top of the side's folders, if the file lies in those.
  std::optional<Path> within(std::size_t which, std::string const& path) const;
  /// Returns what the other side has in the place of the file, if the file is the side's own.
  std::optional<Path> twin_of(std::size_t which, std::string const& path) const;
  /// Returns whether the path has the name of a file that only this side has, as old.so.conf has.
  bool is_named_after_side(std::size_t which, std::string const& path) const;
  /// Returns the real paths of all the executables and libraries that the sides are known to have.
  std::set<FilePair> const& linked_files() const { return linked_; }

  /// Returns the files of two folders or revisions, by their name. One of a pair may not exist.
  std::multimap<std::string, FilePair> const& all_files();

  /// Returns whether the sides have folders of their own, of which all_files tells nothing.
  bool has_unknown_files() const {
    return !tops_[0].empty() && !(side(0).is_folder() && side(1).is_folder());
  }

  /// Returns the path as reports show it.
  std::string shown(std::size_t which, std::string const& path) const;

 private:
  std::array<Side const*, 2> sides_;
  FilePair tops_;  // empty if the sides share their folder, or have none
  std::array<std::map<std::string, Path>, 2> named_;
  std::set<FilePair> linked_;
  std::optional<std::multimap<std::string, FilePair>> all_files_;
};

}  // namespace benchdock::host
