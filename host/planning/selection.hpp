// Which cases a command line and its manifests name, and so which plugins are loaded.
#pragma once

#include <functional>

#include "planning/catalog/catalog.hpp"
#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

struct Selection {
  Manifest manifest;
  std::vector<std::string> filters;
  std::vector<std::string> excludes;
  std::vector<Field> sets;
  Overrides flags;
};

/// The plugins of one side.
struct Build {
  Catalog catalog;
  std::vector<std::string> given;    // by --plugin, or to compare
  std::vector<std::string> offered;  // in a folder given to compare; loaded only if selected
  std::set<std::string> masked;  // on other sides alone, so a copy on the path must not stand in
  bool is_closed = false;        // in compare: a glob finds no plugin beyond those above
};

/// The cases that one entry names.
struct Choice {
  Entry entry;
  std::vector<CaseInfo> cases;
};

/// Whether --filter and --exclude could leave anything of the plugin or case of that name.
bool passes_filters(Selection const& selection, std::string const& name);

/// Whether the glob matches the case's plugin, the case, or the id with or without its settings.
bool selects(std::string_view glob, std::string_view case_name, std::string_view id);

/// The same for --filter and --exclude together.
bool passes_filters(Selection const& selection, std::string_view case_name, std::string_view id);

/// Loads what is selected, and nothing else. A plugin that only a wildcard names, and that cannot
/// be loaded, adds to `warnings`.
std::vector<Choice> choose_cases(Selection const& selection, Build& build, Diagnostics& diagnostics,
                                 std::vector<std::string>& warnings);

}  // namespace benchdock::host
