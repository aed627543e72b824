// A record of what one command has built, so that others take the same builds without building.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// The tasks of a Slurm job use this. A node may have another compiler or none, and the sources may
/// have changed by the time that a task starts.
class PinnedBuilds {
 public:
  /// Starts with the builds in the file that BENCHDOCK_PINNED_BUILDS names, if it names one.
  PinnedBuilds();

  bool are_given() const { return !given_.empty(); }

  /// Returns what was pinned for `subject` by the command that wrote the file. Throws BuildFailed
  /// if it did not build there, and InputError if this machine cannot see it or it has been
  /// replaced.
  std::optional<Path> find(std::string const& subject) const;

  /// `file` is the build's folder, or its log if it failed.
  void add(std::string const& subject, Path const& file) { own_[subject] = file; }
  void save(Path const& file) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
  std::map<std::string, Path> own_;
};

}  // namespace benchdock::host
