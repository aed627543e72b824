// Finds and loads the plugins of each side, and expands the selection into a plan.
#include "engine/sides.hpp"

#include <fmt/format.h>

#include "engine/describe_program.hpp"
#include "engine/errors.hpp"
#include "engine/side_checks.hpp"
#include "engine/side_plugins.hpp"
#include "engine/side_programs.hpp"
#include "model/matching.hpp"
#include "model/plugin_record.hpp"
#include "planning/catalog/candidates.hpp"
#include "planning/expand.hpp"
#include "planning/ranking.hpp"
#include "supervisor/in_process.hpp"
#include "support/elf.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Catalog::Describer describer_for(Side const& side, Settings const& settings,
                                 Services const& services, bool in_process) {
  if (!in_process)
    return [=](PluginFile const& file) {
      return file.program || !file.commands.empty()
                 ? describe_program(file, side, settings, services)
                 : describe_in_worker(file, side, settings, services.runner);
    };
  for (auto const& [name, value] : settings.env) ::setenv(name.c_str(), value.c_str(), 1);
  return [=](PluginFile const& file) {
    if (file.program || !file.commands.empty())
      throw InputError(
          "--in-process is for plugins; run a program or a command under the debugger itself");
    if (loader_of(file.path) != nullptr)
      throw InputError("--in-process is for native plugins, and " + file.path.string() +
                       " is a script");
    Side const alone{.sources = {{{file.name, file.path}}, side.sources.folders}};
    auto done =
        do_job_in_process({.plugins = {file.name}, .describe = file.name}, {alone.finder()});
    if (!done.plugin) throw InputError(done.worker_result.message);
    return std::move(*done.plugin);
  };
}

}  // namespace

Sides::Sides(SelectionRequest const& request, Settings const& settings, Services services,
             Selection const& selection, std::vector<SidePath> const& paths, bool in_process)
    : services_(std::move(services)), paths_(paths) {
  if (paths.empty()) {
    sides_.emplace_back();
    add_build(request, settings, in_process);
    add_named_plugins(request);
    add_candidates(request, selection);
    add_programs(find_side_programs({}, selection, request.plugin_path, false).front(), false);
    return;
  }
  find_files(selection, request, settings);
  std::set<std::string> on_some_side;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    auto& side = sides_.emplace_back(
        Side{.label = paths[i].label,
             .library_folders = libraries_[i].folders,
             .variables = paths[i].variables,
             .folder = paths[i].working_folder,
             .built_in = paths[i].revision ? paths[i].workspace / "source" : Path()});
    for (auto const& plugin : plugins_[i]) {
      auto& folders = side.sources.folders;
      if (files_[i].is_folder &&
          std::ranges::count(folders, plugin.path.parent_path().string()) == 0)
        folders.push_back(plugin.path.parent_path());
    }
    add_build(request, settings, in_process);
    auto& build = builds_.back();
    for (auto const& plugin : plugins_[i]) {
      if (files_[i].is_folder) {
        build.offered.push_back(build.catalog.index().add(plugin).name);
      } else {
        build.given.push_back(build.catalog.add_file(plugin));
      }
    }
    for (auto const& file : paths[i].more_plugins)
      build.given.push_back(build.catalog.add(file, {}));
    add_named_plugins(request);
    add_programs(programs_[i], files_[i].is_folder);
    on_some_side.insert(build.given.begin(), build.given.end());
    on_some_side.insert(build.offered.begin(), build.offered.end());
  }
  for (auto& build : builds_) {
    build.masked = on_some_side;
    for (auto const* const own : {&build.given, &build.offered}) {
      for (auto const& name : *own) build.masked.erase(name);
    }
  }
}

void Sides::find_files(Selection const& selection, SelectionRequest const& request,
                       Settings const& settings) {
  files_ = find_side_files(paths_);
  // Build trees that have plugins stand for those alone, whatever executables lie beside them.
  bool const has_plugins = std::ranges::any_of(files_, [](SideFiles const& side) {
    return std::ranges::any_of(side.shared_objects, is_plugin_file);
  });
  programs_ = find_side_programs(paths_, selection, request.plugin_path, !has_plugins);
  std::vector<std::vector<Path>> roots(paths_.size());
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    if (is_executable(paths_[i].path)) files_[i].shared_objects.clear();
    files_[i].may_be_empty = files_[i].may_be_empty || !programs_[i].empty();
    for (auto const& file : programs_[i]) {
      if (file.program) roots[i].push_back(file.path);
      for (auto const& [word, path] : file.executables) roots[i].push_back(path);
    }
  }
  plugins_ = find_side_plugins(files_, warnings_);
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    for (auto const& plugin : plugins_[i]) {
      if (plugin.fault.empty() && loader_of(plugin.path) == nullptr)
        roots[i].push_back(plugin.path);
    }
  }
  libraries_ =
      find_own_libraries(files_, roots, folders_in(settings.env, "LD_LIBRARY_PATH"), *layouts_);
}

/// What is only offered is listed once it is selected.
void Sides::add_programs(std::vector<PluginFile> const& programs, bool are_offered) {
  auto& build = builds_.back();
  for (auto const& program : programs) {
    auto const& chosen = build.catalog.index().add(program);
    if (chosen.path == program.path) {
      (are_offered ? build.offered : build.given).push_back(program.name);
    } else {
      warnings_.push_back(fmt::format("{} is left out, as the plugin {} has its name",
                                      program.program ? program.path.string() : "every command",
                                      chosen.path.string()));
    }
  }
}

void Sides::add_build(SelectionRequest const& request, Settings const& settings, bool in_process) {
  auto& side = sides_.back();
  std::ranges::move(plugin_search_path(request.plugin_path),
                    std::back_inserter(side.sources.folders));
  builds_.push_back({.catalog = {PluginIndex(side.sources.folders),
                                 describer_for(side, settings, services_, in_process)},
                     .is_closed = !paths_.empty() && !paths_[builds_.size()].is_selection});
}

void Sides::add_named_plugins(SelectionRequest const& request) {
  auto& build = builds_.back();
  for (auto const& word : request.plugins) {
    auto const name = build.catalog.add(word, {});
    auto const& chosen = build.catalog.index().find(name)->path;
    if (files_.empty() && std::ranges::count(build.given, name) > 0 && !is_plain_name(word) &&
        !is_same_file(chosen, resolve_path(word))) {
      throw RequestRefused(
          fmt::format("{} and {} are both the plugin {}", chosen.string(), word, name),
          Remedy::compare_builds);
    }
    build.given.push_back(name);
  }
}

void Sides::add_candidates(SelectionRequest const& request, Selection const& selection) {
  if (request.candidates.empty()) return;
  auto& build = builds_.back();
  auto senior = build.given;
  for (auto const& node : selection.manifest.plugins) {
    try {
      senior.push_back(build.catalog.add(node->text, node->location.source->folder));
    } catch (InputError const& error) {
      throw DiagnosticError(describe(Diagnostic(node->location, error.what())));
    }
  }
  std::ranges::move(admit_candidates(request.candidates, senior, build.catalog),
                    std::back_inserter(build.given));
}

/// A plugin that fails in a folder with no op has no row in which to say so.
void Sides::require_rows_for_rejected(std::vector<Group> const& groups) const {
  auto const& rejected = builds_[0].catalog.rejected();
  if (rejected.empty() || std::ranges::count(groups, "impl", &Group::variants) > 0) return;
  std::vector<std::string> faults;
  faults.reserve(rejected.size());
  for (auto const& one : rejected) faults.push_back(one.origin + ": " + one.fault);
  throw InputError(join(faults, "\n"));
}

Plan Sides::plan(Selection const& selection, Diagnostics& diagnostics) {
  // An instance that only some sides lack is reported as added or removed. A diagnostic is an error
  // only if every side gives it.
  std::vector<Diagnostics> of_sides(builds_.size());
  std::vector<std::vector<Group>> groups;
  groups.reserve(builds_.size());
  for (std::size_t i = 0; i < builds_.size(); ++i)
    groups.push_back(expand(selection, builds_[i], of_sides[i], warnings_));
  require_rows_for_rejected(groups[0]);
  for (auto const& ranking : selection.manifest.rankings) {
    if (paths_.empty() && of_sides[0].empty() && !groups[0].empty())
      rank_cases(ranking, selection.missing_ranked_cases, groups[0], of_sides[0]);
  }
  diagnostics.add_common(of_sides);
  auto doubts = diagnostics.warnings();
  for (auto const& side : of_sides) doubts.insert(side.warnings().begin(), side.warnings().end());
  warnings_.insert(warnings_.end(), doubts.begin(), doubts.end());
  for (std::size_t i = 0; i < libraries_.size(); ++i) {
    for (auto const* const plugin : builds_[i].catalog.loaded()) {
      if (plugin->path.empty() || owns(i, plugin->path))
        require_own_libraries(record_of(*plugin, sides_[i].label), libraries_[i]);
    }
  }
  auto const has_expect = [](Entry const& entry) {
    return entry.expected_speedup || entry.max_time;
  };
  if (!files_.empty() && std::ranges::any_of(selection.manifest.entries, has_expect))
    warnings_.emplace_back("`expect` is judged only by run, and is left out of a comparison");
  auto plan = seal_plan(builds_.size() == 1 ? std::move(groups[0]) : pair_sides(std::move(groups)));
  if (diagnostics.empty() && !plan.groups.empty()) {
    auto const selects_any = [&](std::string const& glob) {
      return std::ranges::any_of(plan.groups, [&](Group const& group) {
        return std::ranges::any_of(group.members, [&](Instance const& member) {
          return selects(glob, member.case_name, member.id);
        });
      });
    };
    warn_of_idle_filters(selection, selects_any, warnings_);
    return plan;
  }
  services_.warn_of_all(warnings_);
  diagnostics.raise_if_any();
  if (selection.filters.empty() && selection.excludes.empty() && selection.manifest.entries.empty())
    throw RequestRefused("nothing is selected", Remedy::select_something);
  throw RequestRefused("the selection matches nothing", Remedy::list_cases);
}

Side Sides::side(std::size_t index) const {
  auto side = sides_[index];
  for (auto const* const plugin : builds_[index].catalog.loaded()) {
    if (plugin->program)
      set_named(side.sources.files, plugin->program->harness,
                plugin->program->harness_file.string());
    if (!plugin->runs_outside_workers())
      side.sources.files.emplace_back(plugin->name, plugin->path);
  }
  return side;
}

Launcher Sides::launcher() const {
  std::vector<Side> sides(sides_.size());
  for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = side(i);
  Launcher launcher(std::move(sides), services_, *layouts_);
  for (std::size_t i = 0; i < builds_.size(); ++i) {
    for (auto const* const plugin : builds_[i].catalog.loaded()) launcher.admit(*plugin, i);
  }
  return launcher;
}

std::vector<PluginRecord> Sides::plugin_records() const {
  std::vector<PluginRecord> records;
  for (std::size_t i = 0; i < builds_.size(); ++i) {
    for (auto const* const plugin : builds_[i].catalog.loaded())
      records.push_back(record_of(*plugin, sides_[i].label));
  }
  return records;
}

std::vector<Revision> Sides::revisions() const {
  std::vector<Revision> all;
  for (auto const& side : paths_) {
    if (side.revision) all.emplace_back(*side.revision).label = side.label;
  }
  return all;
}

bool Sides::owns(std::size_t side, Path const& file) const {
  // Variables or a compiler of its own can change any plugin's speed.
  if (paths_.empty() || paths_[side].is_selection || !paths_[side].variables.empty()) return true;
  auto const& copies = libraries_[side].copies;
  auto const [first, last] = copies.equal_range(file.filename());
  return std::ranges::count(plugins_[side], file, &PluginFile::path) > 0 ||
         file == paths_[side].path ||
         std::any_of(first, last,
                     [&](auto const& copy) { return is_same_file(copy.second, file); }) ||
         (files_[side].is_folder && is_inside(file, files_[side].folder));
}

std::optional<std::string> Sides::find_mix_up(std::size_t side,
                                              std::vector<LoadedFile> const& files) const {
  if (files_.empty() || !files_[side].is_folder) return std::nullopt;
  for (auto const& file : files) {
    if (is_inside(file.path, paths_[side].workspace)) {
      return fmt::format(
          "{} opened {} by its whole path, where all revisions are built in turn; open it by its "
          "name, or by a path from the plugin's own",
          sides_[side].label, file.path);
    }
    if (loader_of(file.path) != nullptr && paths_[side].revision &&
        is_inside(file.path, paths_[side].repository) && !is_inside(file.path, paths_[side].path)) {
      return fmt::format(
          "{} imported {} from the working tree, in place of its own copy; run from the folder "
          "that "
          "the import starts from, or have the plugin add a path from its own file",
          sides_[side].label, file.path);
    }
    if (auto const copy = copy_passed_over(files_, side, file.path)) {
      return fmt::format(
          "{} opened {} in place of its own {}; build each side in a folder of its own",
          sides_[side].label, file.path, copy->string());
    }
  }
  return std::nullopt;
}

std::vector<std::string> Sides::warnings() const {
  auto all = warnings_;
  auto const plugins = plugin_records();
  std::ranges::move(warnings_about_builds(plugins), std::back_inserter(all));
  std::ranges::move(warnings_about_sharing(plugins, paths_, files_), std::back_inserter(all));
  for (auto const& revision : revisions()) {
    if (revision.no_benchmarks)
      all.push_back(revision.label +
                    " has no benchmarks. To run today's on older code, list their files under "
                    "`overlay` in the manifest's `build`");
  }
  return all;
}

}  // namespace benchdock::host
