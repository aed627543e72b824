// A command's word that names one of the side's executables is replaced by that file's layout.
#include "engine/measure/child_tasks.hpp"

#include "builds/binaries.hpp"
#include "planning/command_line.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The most benchmarks that one start of a program is asked to run.
constexpr std::size_t max_benchmarks_in_a_start = 100;

Path in_layout(Path const& file, WorkerSetup const& setup) {
  return setup.relocate ? setup.relocate(file) : file;
}

class CommandMaker {
 public:
  CommandMaker(Instance const& instance, PluginInfo const& plugin, WorkerSetup const& setup)
      : given_(command_of(instance, plugin)),
        params_(instance.params),
        plugin_(plugin),
        setup_(setup) {
    if (given_.variants.size() == 1) return;
    variant_ = &*std::ranges::find(given_.variants, to_text(params_.back().second),
                                   &CommandVariant::label);
    params_.pop_back();
  }

  CommandTask make() const {
    CommandTask task{.command = words_of(variant_->text),
                     .prepare = words_of(variant_->prepare),
                     .cleanup = words_of(variant_->cleanup),
                     .directory = given_.directory,
                     .uses_shell = given_.uses_shell,
                     .keeps_output = given_.same_output,
                     .ignores_failure = given_.ignores_failure};
    if (given_.same_output && variant_ != given_.variants.data()) {
      task.reference = words_of(given_.variants.front().text);
      task.reference_prepare = words_of(given_.variants.front().prepare);
      task.reference_cleanup = words_of(given_.variants.front().cleanup);
    }
    if (!given_.input.empty())
      task.input = resolve_path(fill_in(given_.input, params_),
                                given_.directory.empty() ? setup_.folder : given_.directory);
    if (given_.uses_shell) task.variables = shell_variables(params_);
    // This serves a shell, and a command such as `env tool` that starts another.
    Environment search;
    for (auto const& [word, file] : plugin_.executables) {
      if (word.find('/') == std::string::npos)
        prepend_to(search, "PATH", in_layout(file, setup_).parent_path());
    }
    task.variables.insert(task.variables.end(), search.begin(), search.end());
    return task;
  }

 private:
  std::vector<std::string> words_of(std::string const& text) const {
    auto words = command_words(text, params_, given_.uses_shell);
    if (words.empty()) return words;
    if (auto const* const file = find_named(plugin_.executables, words[0]);
        file != nullptr && !given_.uses_shell)
      words[0] = in_layout(*file, setup_);
    return words;
  }

  CommandCase const& given_;
  CommandVariant const* variant_ = given_.variants.data();
  Params params_;
  PluginInfo const& plugin_;
  WorkerSetup const& setup_;
};

}  // namespace

LoadedFile identify(Path const& file) {
  auto const id = build_id_of(file);
  return {file, id.empty() ? Digest().add(read_if_present(file)).hex() : id};
}

CommandCase const& command_of(Instance const& instance, PluginInfo const& plugin) {
  return *find_by_name(plugin.commands,
                       instance.case_name.substr(instance.case_name.find('/') + 1));
}

WorkKind kind_of(PluginInfo const& plugin) {
  return plugin.program            ? WorkKind::program
         : plugin.commands.empty() ? WorkKind::plugin
                                   : WorkKind::command;
}

ProgramTask program_task_for(PluginInfo const& plugin) {
  return {.program = plugin.program.value(),
          .clock_agent = install_prefix() / "lib/benchdock/clock_agent.so"};
}

void add_limits(Settings const& settings, Task& task) {
  task.timeout_seconds = settings.timeout.count();
  task.setup_timeout_seconds = settings.setup_timeout.count();
}

void add_child_work(Instance const& instance, Settings const& settings, WorkerSetup const& setup,
                    Launcher const& launcher, Task& task) {
  auto const& plugin = *launcher.plugins_of(instance).front();
  if (!plugin.runs_outside_workers()) return;
  add_limits(settings, task);
  task.iterations = settings.iterations;
  task.warmup = settings.warmup;
  if (!plugin.program) {
    task.command = CommandMaker(instance, plugin, setup).make();
    return;
  }
  auto& added = task.program.emplace(program_task_for(plugin));
  added.program.path = in_layout(plugin.path, setup);
  auto const rest = std::span(plugin.listing.benchmarks).subspan(instance.benchmark);
  added.listing = {{rest.begin(), rest.begin() + std::min<std::ptrdiff_t>(
                                                     std::ssize(rest), max_benchmarks_in_a_start)},
                   plugin.listing.start_seconds};
}

std::vector<LoadedFile> files_of(PluginInfo const& plugin, WorkerSetup const& setup) {
  std::vector<LoadedFile> files;
  if (plugin.program) files.push_back(identify(plugin.path));
  // A revision's commands may run scripts from its own folder.
  if (!plugin.program && !setup.folder.empty()) files.push_back({setup.folder});
  for (auto const& library : plugin.libraries) files.push_back(identify(library.path));
  return files;
}

void compare_outputs(Group const& group, std::vector<Samples>& samples) {
  auto const& expected = samples.front().worker_result.observed.output_digest;
  for (std::size_t i = 1; i < samples.size() && samples.front().is_ok(); ++i) {
    if (group.members[i].side != group.members.front().side && samples[i].is_ok() &&
        samples[i].worker_result.observed.output_digest != expected)
      samples[i].fail(Status::wrong, "its output differs from the baseline's");
  }
}

}  // namespace benchdock::host
