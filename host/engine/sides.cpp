// Finds and loads the plugins of each side, and expands the selection into a plan.
#include "engine/sides.hpp"

#include <fmt/format.h>

#include "engine/errors.hpp"
#include "engine/sanitizers.hpp"
#include "model/matching.hpp"
#include "model/plugin_record.hpp"
#include "planning/expand.hpp"
#include "supervisor/in_process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Catalog::Describer describer_for(Side const& side, Settings const& settings, Runner& runner,
                                 bool in_process) {
  if (!in_process)
    return [=, &runner](PluginFile const& file) {
      return describe_in_worker(file, side, settings, runner);
    };
  for (auto const& [name, value] : settings.env) ::setenv(name.c_str(), value.c_str(), 1);
  return [=](PluginFile const& file) {
    Side const alone{.sources = {{{file.name, file.path}}, side.sources.folders}};
    auto done =
        do_job_in_process({.plugins = {file.name}, .describe = file.name}, {alone.finder()});
    if (!done.plugin) throw InputError(done.worker_result.message);
    return std::move(*done.plugin);
  };
}

bool are_same_build(Catalog const& a, Catalog const& b) {
  return std::ranges::equal(a.loaded(), b.loaded(), [](PluginInfo const* x, PluginInfo const* y) {
    return !build_difference(record_of(*x, ""), record_of(*y, ""));
  });
}

}  // namespace

Sides::Sides(SelectionRequest const& request, Settings const& settings, Services services,
             std::vector<SidePath> const& paths, bool in_process)
    : services_(std::move(services)) {
  if (paths.empty()) add_side(request, settings, nullptr, in_process);
  std::set<std::string> on_some_side;
  for (auto const& given : paths) {
    add_side(request, settings, &given, in_process);
    on_some_side.insert(builds_.back().given.begin(), builds_.back().given.end());
    on_some_side.insert(builds_.back().offered.begin(), builds_.back().offered.end());
  }
  for (auto& build : builds_) {
    build.masked = on_some_side;
    for (auto const* const own : {&build.given, &build.offered}) {
      for (auto const& name : *own) build.masked.erase(name);
    }
  }
}

void Sides::add_side(SelectionRequest const& request, Settings const& settings,
                     SidePath const* given, bool in_process) {
  auto& side =
      sides_.emplace_back(Side{.sources = {.folders = plugin_search_path(request.plugin_path)}});
  bool const is_folder = given != nullptr && is_directory(given->path);
  if (given != nullptr) {
    side.label = given->label;
    side.library_folder = is_folder ? given->path : given->path.parent_path();
    if (is_folder) side.sources.folders.insert(side.sources.folders.begin(), given->path);
  }
  auto& build = builds_.emplace_back(
      Build{.catalog = {PluginIndex(side.sources.folders),
                        describer_for(side, settings, services_.runner, in_process)},
            .is_closed = given != nullptr});
  if (is_folder) {
    for (auto const& file : plugins_in(given->path))
      build.offered.push_back(build.catalog.index().add(file).name);
    if (build.offered.empty())
      throw InputError("the folder " + given->path.string() + " holds no plugin");
  } else if (given != nullptr) {
    build.given.push_back(build.catalog.add_file(inspect_plugin(given->path)));
  }
  auto const own = build.given.size();
  for (auto const& word : request.plugins) {
    auto const name = build.catalog.add(word, {});
    std::error_code error;
    auto const& chosen = build.catalog.index().find(name)->path;
    if (std::find(build.given.begin() + own, build.given.end(), name) != build.given.end() &&
        !is_plain_name(word) && given == nullptr &&
        !equivalent(chosen, resolve_path(word), error)) {
      throw RequestRefused(
          fmt::format("{} and {} are both the plugin {}", chosen.string(), word, name),
          Remedy::compare_builds);
    }
    build.given.push_back(name);
  }
}

Plan Sides::plan(Selection const& selection, Diagnostics& diagnostics) {
  // An instance that only some sides lack is reported as added or removed. A diagnostic is an error
  // only if every side gives it.
  std::vector<Diagnostics> of_sides(builds_.size());
  std::vector<std::vector<Group>> groups;
  groups.reserve(builds_.size());
  for (std::size_t i = 0; i < builds_.size(); ++i)
    groups.push_back(expand(selection, builds_[i], of_sides[i], warnings_));
  diagnostics.add_common(of_sides);
  std::set<std::string> doubts;
  for (auto const& side : of_sides) doubts.insert(side.warnings().begin(), side.warnings().end());
  warnings_.insert(warnings_.end(), doubts.begin(), doubts.end());
  auto plan = seal_plan(builds_.size() == 1 ? std::move(groups[0]) : pair_sides(std::move(groups)));
  if (diagnostics.empty() && !plan.groups.empty()) return plan;
  services_.warn_of_all(warnings_);
  diagnostics.raise_if_any();
  if (selection.filters.empty() && selection.excludes.empty() && selection.manifest.entries.empty())
    throw RequestRefused("nothing is selected", Remedy::select_something);
  throw RequestRefused("the selection matches nothing", Remedy::list_cases);
}

Side Sides::side(std::size_t index) const {
  auto side = sides_[index];
  for (auto const* const plugin : builds_[index].catalog.loaded())
    side.sources.files.emplace_back(plugin->name, plugin->path);
  return side;
}

Launcher Sides::launcher() const {
  std::vector<Side> sides(sides_.size());
  for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = side(i);
  Launcher launcher(std::move(sides), services_);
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

std::vector<std::string> Sides::warnings() const {
  auto all = warnings_;
  for (auto const& plugin : plugin_records()) {
    if (auto const warning = sanitizer_warning(plugin)) all.push_back(*warning);
    if (plugin.optimised) continue;
    all.push_back(plugin.path +
                  " was built without optimisation, so its times say little; build it with -O2, or "
                  "-DCMAKE_BUILD_TYPE=Release");
  }
  for (std::size_t i = 0; i < builds_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!are_same_build(builds_[j].catalog, builds_[i].catalog)) continue;
      all.push_back(fmt::format(
          "{} and {} are the same build, in their plugins and the libraries that those load; "
          "is one of them out of date?",
          sides_[j].label, sides_[i].label));
      break;
    }
  }
  return all;
}

}  // namespace benchdock::host
