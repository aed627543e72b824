// Decides which cases a request and its manifests select, and so which plugins are loaded.
#pragma once

#include <functional>

#include "model/id.hpp"
#include "planning/catalog/catalog.hpp"
#include "planning/tags.hpp"

namespace benchdock::host {

/// A filter may take away cases that a manifest ranks. The rest are then ranked without them.
enum class MissingCases { are_mistakes, are_left_out };

/// The checked form of a SelectionRequest, with all its manifests merged into one.
struct Selection {
  Manifest manifest;
  std::vector<std::string> filters;
  std::vector<std::string> excludes;
  TagChoice tags;
  std::vector<Field> sets;            // the parameter values from --set
  Overrides flags;                    // the settings from the command line
  std::vector<CommandCase> commands;  // made from the manifest's
  std::vector<std::string> program_arguments;
  MissingCases missing_ranked_cases = MissingCases::are_mistakes;
  bool may_name_later_cases = false;  // so an entry that fits no side is no mistake

  bool is_narrowed() const { return !filters.empty() || !excludes.empty() || !tags.empty(); }
};

/// One entry of a manifest, with the cases that it selects.
struct Choice {
  Entry entry;
  std::vector<CaseInfo> cases;
};

/// Returns whether --filter and --exclude could let through any instance of the plugin or case
/// called `name`.
bool passes_filters(Selection const& selection, std::string const& name);

/// Returns whether an instance matches some --filter (if there is any) and no --exclude.
bool passes_filters(Selection const& selection, std::string_view case_name, std::string_view id);

/// Adds a warning for each --filter, and each rule of the gate, that `selects_any` says has no
/// effect, as when it is mistyped.
void warn_of_idle_globs(Selection const& selection,
                        std::function<bool(std::string const&)> const& selects_any,
                        std::vector<std::string>& warnings);

/// Returns the cases of each entry, and loads only the plugins that are needed. If a plugin cannot
/// be loaded and only a wildcard selects it, that is a warning, not an error.
std::vector<Choice> choose_cases(Selection const& selection, Catalog& catalog,
                                 Diagnostics& diagnostics, std::vector<std::string>& warnings);

}  // namespace benchdock::host
