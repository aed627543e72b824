// The sides' files are found without running them. Each plugin is then described in a worker.
#include "engine/catalogs.hpp"

#include <fmt/format.h>

#include "engine/describe_program.hpp"
#include "engine/errors.hpp"
#include "engine/sanitizers.hpp"
#include "model/matching.hpp"
#include "model/plugin_record.hpp"
#include "model/variants.hpp"
#include "planning/catalog/candidates.hpp"
#include "planning/ranking.hpp"
#include "planning/renames.hpp"
#include "sides/checks.hpp"
#include "sides/contents.hpp"
#include "sides/resolver.hpp"
#include "supervisor/in_process.hpp"
#include "support/loaders.hpp"
#include "support/suite.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns what the side's workers are started with, before any plugin is loaded.
WorkerSetup first_setup(Side const& side, std::vector<std::string> const& plugin_path) {
  WorkerSetup setup{.library_folders = side.libraries.folders,
                    .variables = side.variables,
                    .folder = side.working_folder,
                    .repository = side.repository,
                    .source_digest = side.build.source_digest};
  auto& folders = setup.sources.folders;
  for (auto const& plugin : side.plugins) {
    if (side.is_folder() && std::ranges::count(folders, plugin.path.parent_path().string()) == 0)
      folders.push_back(plugin.path.parent_path());
  }
  std::ranges::move(plugin_search_path(plugin_path), std::back_inserter(folders));
  return setup;
}

Catalog::Describer describer_for(WorkerSetup const& setup, Settings const& settings,
                                 Services const& services, bool in_process) {
  if (!in_process)
    return [=](PluginFile const& file) {
      return file.program || !file.commands.empty()
                 ? describe_program(file, setup, settings, services)
                 : describe_in_worker(file, setup, settings, services.runner);
    };
  for (auto const& [name, value] : settings.env) ::setenv(name.c_str(), value.c_str(), 1);
  return [=](PluginFile const& file) {
    if (file.program || !file.commands.empty())
      throw InputError(
          "--in-process is for plugins; run a program or a command under the debugger itself");
    if (loader_of(file.path) != nullptr)
      throw InputError("--in-process is for native plugins, and " + file.path.string() +
                       " is a script");
    WorkerSetup const alone{.sources = {{{file.name, file.path}}, setup.sources.folders},
                            .fixture_prefix = setup.fixture_prefix};
    auto done =
        do_job_in_process({.plugins = {file.name}, .describe = file.name}, {alone.finder()});
    if (!done.plugin) throw InputError(done.worker_result.message);
    return std::move(*done.plugin);
  };
}

void add_candidates(SelectionRequest const& request, Selection const& selection, Catalog& catalog) {
  if (request.candidates.empty()) return;
  auto senior = catalog.scope().given;
  for (auto const& entry : selection.manifest.plugins) {
    auto const& node = entry.path;
    try {
      senior.push_back(catalog.add(node->text, node->location.source->folder));
    } catch (InputError const& error) {
      throw DiagnosticError(describe(Diagnostic(node->location, error.what())));
    }
  }
  std::ranges::move(admit_candidates(request.candidates, senior, catalog),
                    std::back_inserter(catalog.scope().given));
}

/// A plugin that fails in a folder with no op has no row in which to say so.
void require_rows_for_rejected(Catalog const& catalog, std::vector<Group> const& groups) {
  auto const& rejected = catalog.rejected();
  if (rejected.empty() || std::ranges::any_of(groups, [](Group const& group) {
        return is_ranked_along(group.variants, "impl");
      }))
    return;
  std::vector<std::string> faults;
  faults.reserve(rejected.size());
  for (auto const& one : rejected) faults.push_back(one.origin + ": " + one.fault);
  throw InputError(join(faults, "\n"));
}

std::vector<std::string> warnings_about_builds(std::vector<PluginRecord> const& plugins) {
  std::vector<std::string> warnings;
  for (auto const& plugin : plugins) {
    if (auto const warning = sanitizer_warning(plugin)) warnings.push_back(*warning);
    if (plugin.optimised) continue;
    warnings.push_back(
        plugin.path +
        " was built without optimisation, so its times say little; build it with -O2, or "
        "-DCMAKE_BUILD_TYPE=Release");
  }
  return warnings;
}

}  // namespace

Catalogs::Catalogs(std::vector<Side> sides, SelectionRequest const& request,
                   Selection const& selection, Settings const& settings, Services services,
                   bool in_process)
    : services_(std::move(services)), sides_(std::move(sides)) {
  warnings_ = find_contents(sides_, request, selection, folders_in(settings.env, "LD_LIBRARY_PATH"),
                            *layouts_);
  for (auto const& side : sides_) {
    auto& setup = setups_.emplace_back(first_setup(side, request.plugin_path));
    setup.fixture_prefix = fixtures_->path() / ("side" + std::to_string(catalogs_.size()));
    auto& catalog = catalogs_.emplace_back(PluginIndex(setup.sources.folders),
                                           describer_for(setup, settings, services_, in_process));
    auto& scope = catalog.scope();
    scope.is_closed = side.kind != Side::Kind::selection;
    for (auto const& plugin : side.plugins) {
      if (side.is_folder()) {
        scope.offered.push_back(catalog.index().add(plugin).name);
      } else {
        scope.given.push_back(catalog.add_file(plugin));
      }
    }
    for (auto const& file : side.more_plugins) scope.given.push_back(catalog.add(file, {}));
    add_named_plugins(request, catalog);
    add_candidates(request, selection, catalog);
    add_programs(side, catalog);
  }
  mask_other_sides_plugins();
}

void Catalogs::add_named_plugins(SelectionRequest const& request, Catalog& catalog) const {
  auto& given = catalog.scope().given;
  for (auto const& word : request.plugins) {
    auto const name = catalog.add(word, {});
    auto const& chosen = catalog.index().find(name)->path;
    if (!compares() && std::ranges::count(given, name) > 0 && !is_plain_name(word) &&
        !is_same_file(chosen, resolve_path(word))) {
      throw RequestRefused(
          fmt::format("{} and {} are both the plugin {}", chosen.string(), word, name),
          Remedy::compare_builds);
    }
    given.push_back(name);
  }
}

/// What a folder only offers is listed once it is selected.
void Catalogs::add_programs(Side const& side, Catalog& catalog) {
  for (auto const& program : side.programs) {
    auto const& chosen = catalog.index().add(program);
    if (chosen.path == program.path) {
      (side.is_folder() ? catalog.scope().offered : catalog.scope().given).push_back(program.name);
    } else {
      warnings_.push_back(fmt::format("{} is left out, as the plugin {} has its name",
                                      program.program ? program.path.string() : "every command",
                                      chosen.path.string()));
    }
  }
}

void Catalogs::mask_other_sides_plugins() {
  auto const names_in = [](Catalog& catalog) {
    std::set<std::string> names(catalog.scope().given.begin(), catalog.scope().given.end());
    names.insert(catalog.scope().offered.begin(), catalog.scope().offered.end());
    return names;
  };
  std::set<std::string> on_some_side;
  for (auto& catalog : catalogs_) on_some_side.merge(names_in(catalog));
  for (auto& catalog : catalogs_) {
    auto& masked = catalog.scope().masked;
    std::ranges::set_difference(on_some_side, names_in(catalog),
                                std::inserter(masked, masked.end()));
  }
}

Plan Catalogs::plan(Selection const& selection, Diagnostics& diagnostics) {
  // An instance that only some sides lack is reported as added or removed. A diagnostic is an error
  // only if every side gives it.
  std::vector<Diagnostics> of_sides(catalogs_.size());
  auto groups = expand_sides(selection, catalogs_, of_sides, warnings_);
  require_rows_for_rejected(catalogs_[0], groups[0]);
  for (auto const& ranking : selection.manifest.rankings) {
    if (!compares() && of_sides[0].empty() && !groups[0].empty())
      rank_cases(ranking, selection.missing_ranked_cases, groups[0], of_sides[0]);
  }
  if (!selection.may_name_later_cases) diagnostics.add_common(of_sides);
  auto doubts = diagnostics.warnings();
  for (auto const& side : of_sides) doubts.insert(side.warnings().begin(), side.warnings().end());
  warnings_.insert(warnings_.end(), doubts.begin(), doubts.end());
  for (std::size_t i = 0; i < sides_.size(); ++i) {
    for (auto const* const plugin : catalogs_[i].loaded()) {
      if (plugin->path.empty() || is_own_file(plugin->path, sides_[i]))
        require_own_libraries(record_of(*plugin, sides_[i].label), sides_[i].libraries);
    }
  }
  if (compares() && std::ranges::any_of(selection.manifest.entries,
                                        [](Entry const& entry) { return !entry.expect.empty(); }))
    warnings_.emplace_back("`expect` is judged only by run, and is left out of a comparison");
  auto plan =
      seal_plan(compares() ? pair_sides(std::move(groups), warnings_) : std::move(groups[0]));
  if (diagnostics.empty() && !plan.groups.empty()) {
    auto const selects_any = [&](std::string const& glob) {
      return std::ranges::any_of(plan.groups, [&](Group const& group) {
        return std::ranges::any_of(group.members, [&](Instance const& member) {
          return selects(glob, member.case_name, member.id);
        });
      });
    };
    warn_of_idle_globs(selection, selects_any, warnings_);
    return plan;
  }
  services_.warn_of_all(warnings_);
  diagnostics.raise_if_any();
  if (!selection.is_narrowed() && selection.manifest.entries.empty())
    throw RequestRefused("nothing is selected", Remedy::select_something);
  throw RequestRefused("the selection matches nothing", Remedy::list_cases);
}

WorkerSetup Catalogs::setup(std::size_t side) const {
  auto setup = setups_[side];
  for (auto const* const plugin : catalogs_[side].loaded()) {
    if (plugin->program)
      set_named(setup.sources.files, plugin->program->harness,
                plugin->program->harness_file.string());
    // There may be thousands of configurations, and a worker needs only the one that it is told of.
    if (!plugin->runs_outside_workers() && catalogs_[side].configuration_of(plugin->name).empty())
      setup.sources.files.emplace_back(plugin->name, plugin->path);
  }
  // A case may call an op of a plugin that the selection did not need to load.
  for (auto const& [name, file] : catalogs_[side].index().added()) {
    if (!file.program && file.commands.empty())
      setup.sources.spare_files.emplace_back(name, file.path);
  }
  return setup;
}

Launcher Catalogs::launcher() const {
  std::vector<WorkerSetup> setups(sides_.size());
  for (std::size_t i = 0; i < setups.size(); ++i) setups[i] = setup(i);
  Launcher launcher(std::move(setups), services_, *layouts_);
  for (std::size_t i = 0; i < catalogs_.size(); ++i) {
    for (auto const* const plugin : catalogs_[i].loaded()) launcher.admit(*plugin, i);
  }
  return launcher;
}

std::vector<PluginRecord> Catalogs::plugin_records() const {
  std::vector<PluginRecord> records;
  for (std::size_t i = 0; i < catalogs_.size(); ++i) {
    for (auto const* const plugin : catalogs_[i].loaded()) {
      auto& record = records.emplace_back(record_of(*plugin, sides_[i].label));
      if (!plugin->runs_outside_workers()) record.flags = suite_of(plugin->path).flags;
    }
  }
  return records;
}

std::vector<std::string> Catalogs::warnings() const {
  auto all = warnings_;
  for (auto const& catalog : catalogs_) {
    for (auto const* const plugin : catalog.loaded()) {
      if (plugin->listing.is_printed && plugin->cases.empty())
        all.push_back(plugin->path + " is left out, as it printed no figures; name it to see why");
    }
  }
  auto const plugins = plugin_records();
  std::ranges::move(warnings_about_builds(plugins), std::back_inserter(all));
  std::ranges::move(warnings_about_sides(sides_, plugins), std::back_inserter(all));
  return all;
}

Catalogs catalog_of_selection(SelectionRequest const& request, Selection const& selection,
                              Settings const& settings, Services const& services) {
  SideResolver resolver(request, {}, services.build_events());
  auto const side = resolver.resolve_selection();
  return {{side}, resolver.request(), selection, settings, services};
}

SelectionRequest with_sources_compiled(SelectionRequest const& request, Services const& services) {
  SideResolver resolver(request, {}, services.build_events());
  resolver.resolve_selection();
  return resolver.request();
}

}  // namespace benchdock::host
