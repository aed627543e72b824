// Holds a file of the working tree as it was at one moment.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace benchdock::host {

/// The user may go on editing while a command builds. So a small file is kept in memory. A large
/// one stays where it is, and must not change until it has been copied. All functions throw
/// InputError.
class DiskFile {
 public:
  /// `path` is a regular file or a symbolic link. `is_executable` adds to the file's own mode.
  DiskFile(Path path, bool is_executable);

  bool is_link() const { return is_link_; }

  /// Returns "MODE DIGEST", with the mode as git writes it. This reads all of the file.
  std::string entry() const;

  void write_to(Path const& target) const;

 private:
  void require_unchanged() const;

  Path path_;
  bool is_link_;
  bool is_executable_;
  std::string stamp_;
  std::optional<std::string> bytes_;  // a link's target, or a small file's contents
};

}  // namespace benchdock::host
