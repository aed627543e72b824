// A suite is a plugin together with its manifests and its data.
#pragma once

#include <map>
#include <vector>

#include "support/configuration.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct Suite {
  Path source;  // a plugin that is one source or script has the manifests that lie beside that
  std::vector<Path> listed_manifests;
  Path data;  // empty if the plugin has no data
  // These two are set for a source that benchdock has compiled.
  std::vector<std::string> flags;
  Defines configuration;

  /// Returns the manifests by name, which is the file's without its ending.
  std::map<std::string, Path> manifests() const;
};

/// The suite of a source or a script is what lies beside it. A built plugin has an index, which
/// docs/reference/suites.md describes; without one, its suite is empty.
Suite suite_of(Path const& plugin);

/// Writes the index of a plugin that has been compiled from one source. Throws InputError.
void write_suite_index(Path const& plugin, Path const& source,
                       std::vector<std::string> const& flags, Defines const& configuration);

/// Returns the YAML files in the folder, by their names.
std::map<std::string, Path> manifests_in(Path const& folder);

}  // namespace benchdock::host
