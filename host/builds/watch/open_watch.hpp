// Finds out whether any process opens one of some files. It needs no tracing, and slows nothing.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "support/files.hpp"

namespace benchdock::host {

class OpenWatch {
 public:
  /// Passes over the files that do not exist. Throws InputError if the system allows no more
  /// watches.
  explicit OpenWatch(std::set<std::string> const& files);

  /// Returns the first file that has been opened or executed since the watch began.
  std::optional<std::string> first_opened();

 private:
  Descriptor events_;
  std::map<int, std::string> files_;  // by the kernel's number for each watch
  std::optional<std::string> opened_;
};

}  // namespace benchdock::host
