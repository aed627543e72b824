// Provides a private temporary folder.
#pragma once

#include "support/files.hpp"

namespace benchdock::host {

/// A folder that is removed with this object. Code in it may be run. If the process is killed, a
/// later one removes the folder.
class ScratchFolder {
 public:
  enum class Abandoned { are_removed, are_left };

  /// Throws InputError if no folder can be made.
  explicit ScratchFolder(Abandoned abandoned = Abandoned::are_removed);
  ScratchFolder(ScratchFolder const&) = delete;
  ScratchFolder& operator=(ScratchFolder const&) = delete;
  ~ScratchFolder();

  Path const& path() const { return path_; }

 private:
  Path path_;
  Descriptor lock_;
};

}  // namespace benchdock::host
