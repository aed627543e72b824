// Loads the plugins that a listing or a description needs, and picks from what they hold.
#include "engine/inventory.hpp"

#include "engine/catalogs.hpp"
#include "planning/manifest/finding.hpp"
#include "planning/request.hpp"
#include "sides/resolver.hpp"
#include "support/encoding.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/suite.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<std::string> listed_plugins(Selection const& selection, Catalog& catalog) {
  auto names = selection.filters.empty() && !catalog.scope().given.empty()
                   ? catalog.scope().given
                   : catalog.index().all_names();
  std::erase_if(names, [&](std::string const& name) {
    return !passes_filters(selection, name) &&
           std::ranges::none_of(selection.filters,
                                [&](auto const& glob) { return glob.starts_with(name + "."); });
  });
  if (names.empty() && !selection.filters.empty())
    throw InputError("the selection matches no plugin");
  return names;
}

/// Planning is what loads the plugins of a manifest.
std::vector<std::string> planned_plugins(Selection const& selection, Catalogs& catalogs) {
  Diagnostics diagnostics;
  catalogs.plan(selection, diagnostics);
  std::vector<std::string> names;
  for (auto const* const plugin : catalogs.of(0).loaded()) names.push_back(plugin->name);
  return names;
}

/// Loads the listed plugins. A failure to load is an error if the user asked for that plugin by
/// name, and otherwise only a warning.
void load_listed(std::vector<std::string> const& names, Selection const& selection,
                 Catalog& catalog, Observer& observer) {
  for (auto const& name : catalog.scope().given) {
    if (selection.tags.empty()) catalog.load(name);
  }
  for (auto const& name : names) {
    try {
      catalog.load(name);
    } catch (InputError const& error) {
      if (std::ranges::any_of(selection.filters,
                              [&](auto const& glob) { return plugin_of(glob) == name; }))
        throw;
      observer.on_warning(error.what());
    }
  }
}

std::vector<OpDescription> listed_ops(Selection const& selection, Catalog const& catalog) {
  std::vector<OpDescription> ops;
  for (auto const* const plugin : catalog.loaded()) {
    for (auto const& op : plugin->ops) {
      if (passes_filters(selection, op.name) || passes_filters(selection, plugin->name + "/"))
        ops.push_back({op, catalog.implementations(op.name)});
    }
  }
  return ops;
}

std::vector<CaseInfo> listed_cases(Selection const& selection, Catalogs& catalogs) {
  auto& catalog = catalogs.of(0);
  bool const needs_instances =
      !selection.sets.empty() || selection.is_narrowed() || !selection.manifest.entries.empty();
  std::set<std::string> planned;
  if (needs_instances) {
    auto whole = selection;
    if (whole.filters.empty() && catalog.scope().given.empty()) whole.filters = {"*"};
    Diagnostics diagnostics;
    for (auto const& group : catalogs.plan(whole, diagnostics).groups)
      planned.insert(group.members[0].case_name);
  }
  auto const& given = catalog.scope().given;
  auto const is_given = [&](std::string const& name) {
    return given.empty() || std::ranges::count(given, name) > 0;
  };
  std::vector<CaseInfo> cases;
  for (auto const* const plugin : catalog.loaded()) {
    for (auto const& info : plugin->cases) {
      if (needs_instances
              ? !planned.contains(info.name)
              : !is_given(plugin->name) && std::ranges::none_of(catalog.implementations(info.op),
                                                                is_given, &ImplInfo::plugin)) {
        continue;
      }
      cases.push_back(catalog.complete(info));
    }
  }
  return cases;
}

/// Returns nothing for a YAML file that cannot be read, or that is no manifest.
std::optional<ManifestDescription> describe_manifest(std::string const& name, Path const& path,
                                                     SelectionRequest const& request) {
  try {
    Diagnostics mistakes;
    auto const manifest = read_manifest(path, mistakes, {.request = request});
    if (!mistakes.empty() && manifest.entries.empty() && manifest.plugins.empty())
      return std::nullopt;
    auto const opening = first_line(normalise_text(manifest_on_disk(path)));
    ManifestDescription description{name, path};
    if (opening.starts_with('#')) description.doc = trim(std::string_view(opening).substr(1));
    for (auto const& entry : manifest.entries)
      description.tags.insert(entry.tags.begin(), entry.tags.end());
    return description;
  } catch (InputError const&) {
    return std::nullopt;
  }
}

std::vector<ManifestDescription> listed_manifests(std::vector<PluginFile> const& plugins,
                                                  SelectionRequest const& request) {
  std::vector<ManifestDescription> all;
  auto const add = [&](std::string const& prefix, std::map<std::string, Path> const& manifests) {
    for (auto const& [name, path] : manifests) {
      auto described = describe_manifest(prefix + name, path, request);
      if (described &&
          (request.tags.empty() ||
           std::ranges::find_first_of(described->tags, request.tags) != described->tags.end()))
        all.push_back(std::move(*described));
    }
  };
  if (request.filters.empty() && request.plugins.empty() && request.manifests.empty())
    add("", bundled_manifests());
  for (auto const& plugin : plugins) {
    if (!plugin.program && plugin.commands.empty())
      add(plugin.name + ":", suite_of(plugin.path).manifests());
  }
  return all;
}

}  // namespace

Inventory take_inventory(SelectionRequest const& request, InventoryKinds kinds,
                         Observer& observer) {
  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  SideResolver resolver(request, read_selection_or_throw(request), services.build_events());
  auto const side = resolver.resolve_selection();
  auto const& selection = resolver.selection();
  Catalogs catalogs({side}, resolver.request(), selection, general_settings(selection), services);
  auto& catalog = catalogs.of(0);
  for (auto const& rejected : catalog.rejected())
    observer.on_warning(rejected.origin + ": " + rejected.fault);
  auto const names = request.manifests.empty() ? listed_plugins(selection, catalog)
                                               : planned_plugins(selection, catalogs);
  if (kinds.ops || kinds.cases) load_listed(names, selection, catalog, observer);
  Inventory inventory;
  for (auto const& name : names) inventory.plugins.push_back(*catalog.index().find(name));
  if (kinds.ops) inventory.ops = listed_ops(selection, catalog);
  if (kinds.cases) inventory.cases = listed_cases(selection, catalogs);
  if (kinds.manifests) inventory.manifests = listed_manifests(inventory.plugins, request);
  return inventory;
}

PluginFile find_installed_plugin(std::string const& name) {
  auto file = find_plugin({.folders = plugin_search_path({})}, name);
  if (file.fault.empty()) return file;
  throw InputError(file.path.empty() ? file.fault : load_failure(file.path, file.fault));
}

std::vector<PluginFile> find_plugin_files(std::string const& word, Observer& observer) {
  auto const runner = real_runner(observer);
  auto request = with_sources_compiled({.plugins = {word}}, {*runner, observer});
  for (auto const& candidate : request.candidates) {
    if (!candidate.fault.empty()) throw InputError(candidate.origin + ": " + candidate.fault);
    request.plugins.push_back(candidate.plugin);
  }
  Catalog catalog(PluginIndex(plugin_search_path({})), {});
  std::vector<PluginFile> files;
  for (auto const& plugin : request.plugins) {
    auto const& file = files.emplace_back(*catalog.index().find(catalog.add(plugin, {})));
    if (!file.fault.empty()) throw InputError(load_failure(file.path, file.fault));
  }
  return files;
}

Description look_up(std::string name, SelectionRequest const& request, Observer& observer) {
  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  auto const selection = read_selection_or_throw(request);
  auto catalogs = catalog_of_selection(request, selection, general_settings(selection), services);
  auto& catalog = catalogs.of(0);
  if (std::error_code error;
      (name.ends_with(".so") || loader_of(name) != nullptr) && exists(resolve_path(name), error))
    name = catalog.add(name, {});
  for (auto const& given : catalog.scope().given) catalog.load(given);

  auto const& plugin = catalog.load(plugin_of(name));
  if (name == plugin.name) return plugin;
  if (name[plugin.name.size()] == '.')
    return OpDescription{catalog.op(name), catalog.implementations(name)};
  if (auto const* const info = find_by_name(plugin.cases, name)) return catalog.complete(*info);
  throw InputError("there is no case " + in_quotes(name) + suggest(name, names_of(plugin.cases)));
}

}  // namespace benchdock::host
