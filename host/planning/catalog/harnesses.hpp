// Finds the harness plugins, and tells from a file alone which of them an executable belongs to.
#pragma once

#include "model/plugin_file.hpp"

namespace benchdock::host {

class Harnesses {
 public:
  /// Looks in the folders of plugin_search_path, and then among the installed harnesses.
  explicit Harnesses(std::vector<std::string> const& plugin_path);

  /// Returns the harness whose marks the executable has, or null.
  PluginFile const* of(Path const& executable) const;
  std::vector<std::string> names() const;

 private:
  std::vector<PluginFile> files_;
};

}  // namespace benchdock::host
