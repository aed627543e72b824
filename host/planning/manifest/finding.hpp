// Finds a manifest by what the user calls it: a path, a bundled one's name, or PLUGIN:NAME.
#pragma once

#include <map>
#include <optional>

#include "model/selection_request.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct FoundManifest {
  /// The plugin of a suite. `word` finds it again, as an item of `plugins` would.
  struct Plugin {
    std::string word;
    std::string name;
    Path file;
  };

  Path path;
  std::optional<Plugin> plugin;
};

/// A file of that name comes first. None of these functions loads a plugin. Throws InputError.
FoundManifest find_manifest(std::string const& word, SelectionRequest const& request);

/// Returns whether the word has the form PLUGIN:NAME, where PLUGIN is a name or a file.
bool is_in_suite(std::string const& word);

/// A plugin's name is sought among the request's plugins, and then on its search path. A plugin's
/// path starts from `folder`. Throws InputError.
FoundManifest find_in_suite(std::string const& word, SelectionRequest const& request,
                            Path const& folder = {});

std::map<std::string, Path> bundled_manifests();

}  // namespace benchdock::host
