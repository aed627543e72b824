// Finds plugins by name, from their notes alone.
#pragma once

#include <map>

#include "planning/catalog/inspect.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// The flags' folders, then BENCHDOCK_PLUGIN_PATH, then the installed plugins.
std::vector<std::string> plugin_search_path(std::vector<std::string> const& from_flags);

/// The plugins in one folder, in the order of their file names. Other libraries are left out.
std::vector<PluginFile> plugins_in(Path const& folder);

/// Where plugins are found. `files`, by their plugins' names, win over `folders`.
struct PluginSources {
  Named<std::string> files;
  std::vector<std::string> folders;
};

/// Reads the files afresh, so it also notices a plugin that was damaged since the run began.
/// Reports a missing plugin as FindPlugin describes.
PluginFile find_plugin(PluginSources const& sources, std::string const& name);

class PluginIndex {
 public:
  explicit PluginIndex(std::vector<std::string> folders = {}) : folders_(std::move(folders)) {}

  /// Takes precedence over the folders. Returns the file that has its name, which may be an
  /// earlier one.
  PluginFile const& add(PluginFile const& file);

  /// Null if there is none. Reads no more folders than it must.
  PluginFile const* find(std::string const& name);

  std::vector<std::string> all_names();

  /// The message for a name that `find` does not know.
  std::string not_found(std::string const& name);

 private:
  bool read_next_folder();

  std::vector<std::string> folders_;
  std::size_t folders_read_ = 0;
  std::map<std::string, PluginFile> added_;
  std::map<std::string, PluginFile> found_;
  std::map<std::string, PluginFile> nameless_;  // too damaged to tell, so by their files' names
};

}  // namespace benchdock::host
