// Tells which plugins, ops and cases there are, without running any case.
#pragma once

#include <set>

#include "engine/observer.hpp"
#include "model/description.hpp"
#include "model/plugin_file.hpp"
#include "model/selection_request.hpp"

namespace benchdock::host {

/// An op, with its implementations from all the plugins that are loaded.
struct OpDescription {
  OpInfo op;
  std::vector<ImplInfo> impls;
};

/// A manifest that can be run by its name.
struct ManifestDescription {
  std::string name;  // that of a bundled one, or PLUGIN:NAME
  Path path;
  std::string doc;  // the comment that opens it
  std::set<std::string> tags;
};

struct Inventory {
  std::vector<PluginFile> plugins;
  std::vector<OpDescription> ops;
  std::vector<CaseInfo> cases;
  std::vector<ManifestDescription> manifests;
};

/// Says what to list besides the plugins. Listing plugins or manifests only reads files, whereas
/// listing ops or cases loads the plugins in workers.
struct InventoryKinds {
  bool ops = false;
  bool cases = false;
  bool manifests = false;
};

/// Lists what the selection matches. Throws InputError.
Inventory take_inventory(SelectionRequest const& request, InventoryKinds kinds, Observer& observer);

using Description = std::variant<PluginInfo, OpDescription, CaseInfo>;

/// Describes the plugin, op or case that `name` names: a plugin's name or file, plugin.op, or
/// plugin/case. Throws InputError if there is no such thing or its plugin cannot be loaded.
Description look_up(std::string name, SelectionRequest const& request, Observer& observer);

/// Searches the usual folders for a plugin by its name, and does not load it.
PluginFile find_installed_plugin(std::string const& name);

/// Returns the files that one word of --plugin stands for, after compiling any sources. It loads
/// none.
std::vector<PluginFile> find_plugin_files(std::string const& word, Observer& observer);

}  // namespace benchdock::host
