// A source file that benchdock compiles as a plugin.
#pragma once

#include <vector>

#include "support/configuration.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct PluginSource {
  Path file;
  std::vector<std::string> flags;
  std::vector<std::string> libraries;  // each is a name such as z, or a path
  /// Where it is compiled, for the sake of relative paths. If empty, it is the current folder.
  Path folder;
  Defines defines;        // those that have one value
  Defines configuration;  // one value of each of the others

  bool operator==(PluginSource const&) const = default;
};

}  // namespace benchdock::host
