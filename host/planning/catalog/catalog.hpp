// The plugins of one build, each described when it is first needed.
#pragma once

#include <functional>

#include "model/description.hpp"
#include "planning/catalog/search.hpp"

namespace benchdock::host {

class Catalog {
 public:
  /// Loads a plugin somewhere safe, and tells what it holds. Throws InputError if it cannot.
  using Describer = std::function<PluginInfo(PluginFile const&)>;

  Catalog(PluginIndex index, Describer describer)
      : index_(std::move(index)), describer_(std::move(describer)) {}

  /// Makes a plugin known by its file, and returns its name. The first file of a name stays.
  std::string add_file(PluginFile const& file);

  /// The same for a path or a name. A path has a slash or ends in ".so".
  std::string add(std::string const& path_or_name, Path const& folder);

  /// Also loads the plugins that declare the ops that it uses. Throws InputError.
  PluginInfo const& load(std::string const& name);

  /// By name.
  std::vector<PluginInfo const*> loaded() const;

  /// Loads the plugin that the name starts with. Throws InputError.
  OpInfo const& op(std::string const& name);

  /// From all that is loaded: the reference, the rest of the op's own, then those of other plugins.
  std::vector<ImplInfo> implementations(std::string const& op) const;

  /// The case with its `impl` parameter, if it has an op.
  CaseInfo complete(CaseInfo declared) const;

  PluginIndex& index() { return index_; }

 private:
  void link(PluginInfo const& plugin);

  PluginIndex index_;
  Describer describer_;
  std::map<std::string, PluginInfo> loaded_;
  std::map<std::string, std::string> failures_;
};

}  // namespace benchdock::host
