// Builds the environment, limits and task of each worker, and keeps idle workers for reuse.
#include "engine/measure/launcher.hpp"

#include <algorithm>
#include <ranges>
#include "engine/sanitizers.hpp"
#include "support/loaders.hpp"
#include "support/suite.hpp"

namespace benchdock::host {
namespace {

/// This is enough for eight sides over two sweeps of layouts, which settle most comparisons.
constexpr std::size_t max_idle_workers = 64;

/// Returns whether the plugin has loaded a library of that name, but not that build of it.
bool has_other_build(PluginInfo const& plugin, LoadedFile const& library) {
  auto const name = Path(library.path).filename();
  return std::ranges::count(plugin.libraries, library.build_id, &LoadedFile::build_id) == 0 &&
         std::ranges::any_of(plugin.libraries, [&](LoadedFile const& own) {
           return Path(own.path).filename() == name;
         });
}

}  // namespace

FindPlugin WorkerSetup::finder() const {
  return [copy = sources, move = relocate, fixtures = fixture_prefix](std::string const& name) {
    auto file = find_plugin(copy, name);
    if (file.fault.empty()) file.data_folder = suite_of(file.path).data;
    file.fixture_prefix = fixtures;
    try {
      if (move && file.fault.empty()) file.path = move(file.path);
    } catch (InputError const& error) {
      file.fault = error.what();
    }
    return file;
  };
}

Path WorkerSetup::in_layout(Path const& file) const { return relocate ? relocate(file) : file; }

std::vector<std::string> WorkerSetup::plugin_names() const {
  std::vector<std::string> names;
  names.reserve(sources.files.size());
  for (auto const& [name, path] : sources.files) names.push_back(name);
  return names;
}

Environment environment_for(WorkerSetup const& setup, Settings const& settings) {
  auto variables = setup.variables;
  if (!setup.source_digest.empty()) variables[source_digest_variable] = setup.source_digest;
  variables.insert(settings.env.begin(), settings.env.end());
  for (auto const& folder : setup.library_folders | std::views::reverse)
    prepend_to(variables, "LD_LIBRARY_PATH", folder);
  for (auto const& folder : setup.last_library_folders)
    append_to(variables, "LD_LIBRARY_PATH", folder);
  return variables;
}

Limits limits_for(Settings const& settings, Runner const& runner) {
  return {settings.timeout.count(), settings.setup_timeout.count(),
          settings.memory ? *settings.memory : runner.available_memory()};
}

Limits limits_for(Instance const& instance, Limits usual) {
  usual.is_impatient = instance.is_candidate;
  return usual;
}

PluginInfo describe_in_worker(PluginFile const& file, WorkerSetup setup, Settings const& settings,
                              Runner& runner) {
  set_named(setup.sources.files, file.name, file.path.string());
  try {
    auto const* const loader = loader_of(file.path);
    auto const program = loader != nullptr ? loader->worker : Path();
    auto const began = runner.now();
    auto const worker =
        runner.start_worker(program, environment_for(setup, settings), setup.finder());
    auto limits = limits_for(settings, runner);
    limits.is_impatient = file.is_candidate;
    auto done = worker->run(
        {.plugins = setup.plugin_names(), .describe = file.name, .folder = setup.folder}, limits);
    if (done.plugin && loader != nullptr) {
      done.plugin->worker_program = program;
      done.plugin->load_seconds = Seconds(runner.now() - began).count();
    }
    if (done.plugin) return std::move(*done.plugin);
    auto const advice = sanitizer_advice(file.path, done.worker_result.message);
    throw InputError(advice ? load_failure(file.path, *advice) : done.worker_result.message);
  } catch (WorkerFailure const& failure) {
    if (auto const advice = sanitizer_advice(file.path, failure.fault.output))
      throw InputError(load_failure(file.path, *advice));
    std::string cause = failure.what();
    if (loader_of(file.path) != nullptr)
      throw InputError(load_failure(file.path, cause + "\n" + failure.fault.output));
    cause +=
        "; mend its static initialisers or its BENCHDOCK_PLUGIN function, and leave slow work to "
        "the cases";
    for (auto const& frame : failure.fault.backtrace) cause += "\n    at " + frame;
    throw InputError(load_failure(file.path, cause));
  }
}

Launcher Launcher::for_lane(std::optional<Lane> lane) const {
  Launcher other(setups_, services_, *layouts_);
  other.plugins_ = plugins_;
  other.shared_ = shared_;
  other.lane_ = lane;
  return other;
}

void Launcher::admit(PluginInfo const& plugin, std::size_t side) {
  if (!plugin.path.empty()) find_changed({{plugin.path, plugin.build_id}});
  find_changed(plugin.libraries);
  plugins_[{side, plugin.name}] = &plugin;
}

void Launcher::expect(Group const& group) {
  for (auto const& member : group.members) {
    if (auto const* const plugin = plugins_of(member).front(); plugin->program)
      shared_->expected[plugin].insert(member.benchmark);
  }
}

std::vector<std::size_t> Launcher::benchmarks_from(Instance const& instance,
                                                   std::size_t max_count) const {
  std::vector indices{instance.benchmark};
  auto const found = shared_->expected.find(plugins_of(instance).front());
  if (found == shared_->expected.end()) return indices;
  for (auto next = found->second.upper_bound(instance.benchmark);
       next != found->second.end() && indices.size() < max_count; ++next)
    indices.push_back(*next);
  return indices;
}

std::vector<PluginInfo const*> Launcher::plugins_of(Instance const& instance) const {
  std::vector<PluginInfo const*> plugins{
      plugins_.at({instance.side, plugin_of(instance.case_name)})};
  if (!instance.impl_plugin.empty() && instance.impl_plugin != plugins[0]->name)
    plugins.push_back(plugins_.at({instance.side, instance.impl_plugin}));
  return plugins;
}

Path Launcher::worker_program(Instance const& instance) const {
  for (auto const* const plugin : plugins_of(instance)) {
    if (plugin->is_script()) return plugin->worker_program;
  }
  // Any case may call any op.
  for (auto const& [key, plugin] : plugins_) {
    if (key.first == instance.side && plugin->is_script() && !plugin->ops.empty())
      return plugin->worker_program;
  }
  return {};
}

std::string Launcher::script_of(Instance const& instance) const {
  std::string name;
  for (auto const* const plugin : plugins_of(instance))
    name = plugin->is_script() ? plugin->name : name;
  return name;
}

/// A script's implementation decides for the case that it joins, as its imports are what is slow.
bool Launcher::reuses_workers(Instance const& instance) const {
  auto const plugins = plugins_of(instance);
  return (plugins.back()->is_script() && !plugins.front()->is_script() ? plugins.back()
                                                                       : plugins.front())
      ->reuses_workers;
}

Seconds Launcher::cost_of_loading(Instance const& instance, std::string const& key) const {
  Seconds cost{};
  for (auto const* const plugin : plugins_of(instance)) cost += Seconds(plugin->load_seconds);
  return idle_workers_.contains(key) ? Seconds{} : cost;
}

std::int64_t Launcher::check_seed(Settings const& settings) {
  if (settings.check_seed) return *settings.check_seed;
  std::scoped_lock const lock(shared_->mutex);
  auto& seed = shared_->check_seed;
  if (!seed) seed = static_cast<std::uint32_t>(runner().draw_seed());
  return *seed;
}

Path Launcher::scratch_folder() {
  std::scoped_lock const lock(shared_->mutex);
  if (!shared_->folder) shared_->folder.emplace();
  return shared_->folder->path();
}

void Launcher::note_outcome(Instance const& instance, Status status) {
  std::scoped_lock const lock(shared_->mutex);
  if (instance.is_candidate && status == Status::timeout)
    shared_->hung_on.try_emplace(instance.impl_plugin, instance.id);
}

std::optional<WorkerResult> Launcher::excuse_of(Instance const& instance) const {
  if (!instance.fault.empty()) return WorkerResult{Status::error, instance.fault};
  std::scoped_lock const lock(shared_->mutex);
  auto const hung = shared_->hung_on.find(instance.impl_plugin);
  if (hung == shared_->hung_on.end()) return std::nullopt;
  return WorkerResult{Status::timeout, "not run, as it hung on " + hung->second};
}

bool Launcher::differs_between_sides(LoadedFile const& library) const {
  return setups_.size() > 1 && std::ranges::any_of(plugins_, [&](auto const& item) {
           return has_other_build(*item.second, library);
         });
}

std::optional<std::string> Launcher::find_swapped(Instance const& instance,
                                                  std::vector<LoadedFile> const& files) const {
  auto const plugins = plugins_of(instance);
  for (auto const& file : files) {
    if (loader_of(file.path) != nullptr) continue;  // Many scripts share a name.
    if (has_other_build(*plugins.front(), file) && has_other_build(*plugins.back(), file))
      return file.path;
  }
  return std::nullopt;
}

std::unique_ptr<Worker> Launcher::take_idle(std::string const& key) {
  auto node = idle_workers_.extract(key);
  return node ? std::move(node.mapped()) : nullptr;
}

void Launcher::release(std::unique_ptr<Worker> worker, Instance const& instance,
                       std::string const& key, std::int64_t child_bytes) {
  if (!reuses_workers(instance) || idle_workers_.size() >= max_idle_workers ||
      runner().available_memory() < 3 * (worker->memory() + child_bytes)) {
    return worker->retire();
  }
  worker->freeze();
  idle_workers_[key] = std::move(worker);
}

void Launcher::prepare_for(Group const& group) {
  std::pair const next(plugin_of(group.members.front().case_name), group.settings.get());
  auto const last = std::exchange(idle_workers_are_for_, next);
  if (last != next) retire_idle_workers(last.second == next.second);
}

void Launcher::retire_idle_workers(bool keeps_scripts) {
  // Some places must stay free for the workers of the next plugin.
  keeps_scripts = keeps_scripts && idle_workers_.size() <= max_idle_workers * 3 / 4;
  for (auto& [key, worker] : std::exchange(idle_workers_, {})) {
    if (keeps_scripts && key.starts_with(script_key_prefix)) {
      idle_workers_[key] = std::move(worker);
      continue;
    }
    try {
      worker->retire();
    } catch (WorkerFailure const& failure) {
      observer().on_warning(std::string("a worker that ran several instances ended badly: ") +
                            failure.what());
    }
  }
}

std::optional<std::string> Launcher::find_changed(std::vector<LoadedFile> const& files) {
  std::scoped_lock const lock(shared_->mutex);
  for (auto const& file : files) {
    if (shared_->build_ids.try_emplace(file.path, file.build_id).first->second != file.build_id)
      return file.path;
  }
  return std::nullopt;
}

}  // namespace benchdock::host
