// Finds plugins by name. It reads only their ELF notes, and runs none of their code.
#pragma once

#include <map>

#include "planning/catalog/inspect.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// Returns the folders to search, in order: those from --plugin-path, those in
/// BENCHDOCK_PLUGIN_PATH, and the folder of installed plugins.
std::vector<std::string> plugin_search_path(std::vector<std::string> const& from_flags);

/// Inspects each shared object and each plugin's script in a folder. A file stands for itself.
std::vector<PluginFile> libraries_at(Path const& folder);

/// Says where to find plugins. `files` maps plugin names to paths, and is tried before `folders`.
struct PluginSources {
  Named<std::string> files;
  std::vector<std::string> folders;
  Named<std::string> spare_files;  // these come between the two, and are loaded only on request
};

/// Finds a plugin by name. It reads the files afresh, so it notices a plugin that was damaged after
/// the run began. It reports a missing plugin in the way that FindPlugin describes.
PluginFile find_plugin(PluginSources const& sources, std::string const& name);

/// Maps plugin names to files. If several folders have a plugin, the first folder wins.
class PluginIndex {
 public:
  /// If the last folder is that of the installed plugins, it is followed by the plugins that
  /// packages offer, such as those of pip.
  explicit PluginIndex(std::vector<std::string> folders = {});

  /// Registers a file, which then takes precedence over the folders. Returns the file that is
  /// registered under that plugin name, which is an earlier file if there was one.
  PluginFile const& add(PluginFile const& file);

  /// Returns the files that `add` has registered, by name.
  std::map<std::string, PluginFile> const& added() const { return added_; }
  bool was_added(std::string const& name) const { return added_.contains(name); }
  void remove(std::string const& name) { added_.erase(name); }

  /// Returns null if no plugin has this name. It stops reading folders once it has found the
  /// plugin.
  PluginFile const* find(std::string const& name);

  std::vector<std::string> all_names();

  /// Returns the error message for a name that `find` does not know.
  std::string not_found(std::string const& name);

 private:
  bool read_next_folder();

  std::vector<std::string> folders_;
  bool has_packages_to_ask_for_;
  std::size_t folders_read_ = 0;
  std::map<std::string, PluginFile> added_;
  std::map<std::string, PluginFile> found_;
  /// Libraries whose plugin name cannot be read. The key is the file's name without its extension.
  std::map<std::string, PluginFile> nameless_;
};

}  // namespace benchdock::host
