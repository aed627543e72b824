// Holds the plugins, cases and settings that the user asks for. Every value is still the user's own
// text: the engine checks the values, and reports all the mistakes together.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

struct SelectionRequest {
  std::vector<std::string> manifests;    // paths, or the names of bundled manifests
  std::vector<std::string> plugins;      // paths or names, to load besides those of the manifests
  std::vector<std::string> plugin_path;  // folders to search for plugins before the usual ones
  std::vector<std::string> filters;      // globs; if there are any, an instance must match one
  std::vector<std::string> excludes;     // globs that an instance must not match
  std::vector<std::string> sets;         // each is "PARAMETER=V1,V2"
  Named<std::string> settings;           // such as {"time", "2s"}; these win over the manifests'
};

}  // namespace benchdock::host
