// A file that builds write outside their own folders can hold only one side's version. That does no
// harm to a log or a tool's cache, but a benchmark that reads it would make the sides alike.
#pragma once

#include "builds/watch/open_watch.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

class OutsideFiles {
 public:
  /// Watches each such file that two sides' builds have given different contents. Throws
  /// InputError.
  explicit OutsideFiles(std::vector<Side> const& sides);

  /// Throws InputError if one of them has been opened.
  void require_unused();

 private:
  OpenWatch watch_;
};

}  // namespace benchdock::host
