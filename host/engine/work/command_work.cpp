// A plain command. A word of it that names one of the side's executables is replaced by that file's
// layout.
#include "engine/work/command_work.hpp"

#include <fmt/format.h>

#include "engine/work/program_work.hpp"
#include "engine/work/work.hpp"
#include "planning/command_line.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

class CommandMaker {
 public:
  CommandMaker(Instance const& instance, PluginInfo const& plugin, WorkerSetup const& setup)
      : given_(command_of(instance, plugin)),
        params_(with_files(instance.params, given_.files)),
        plugin_(plugin),
        setup_(setup) {
    for (auto const& [name, path] : instance.paths) set_named<Scalar>(params_, name, path);
    if (given_.variants.size() == 1) return;
    variant_ = &*std::ranges::find(given_.variants, to_text(params_.back().second),
                                   &CommandVariant::label);
    params_.pop_back();
  }

  CommandTask make() const {
    CommandTask task{.own = lines_of(*variant_),
                     .input = path_of(given_.input),
                     .directory = given_.directory,
                     .outlet = given_.outlet,
                     .output_file = path_of(given_.output_file),
                     .uses_shell = given_.uses_shell,
                     .ignores_failure = given_.ignores_failure};
    if (given_.outlet == CommandOutlet::compared && variant_ != given_.variants.data())
      task.reference = lines_of(given_.variants.front());
    if (given_.uses_shell) task.variables = shell_variables(params_);
    // This serves a shell, and a command such as `env tool` that starts another.
    Environment search;
    for (auto const& [word, file] : plugin_.executables) {
      if (word.find('/') == std::string::npos)
        prepend_to(search, "PATH", setup_.in_layout(file).parent_path());
    }
    task.variables.insert(task.variables.end(), search.begin(), search.end());
    return task;
  }

  /// Returns those of the side's executables that the command names, or else its first word's.
  std::vector<Path> executables() const {
    auto const words = loose_words(fill_in(variant_->text, params_));
    std::vector<Path> files;
    for (auto const& [word, file] : plugin_.executables) {
      if (std::ranges::count(words, word) > 0) files.push_back(file);
    }
    if (!files.empty() || words.empty()) return files;
    auto const first = find_program(
        words[0].find('/') == std::string::npos ? words[0] : path_of(words[0]).string());
    return first ? std::vector{*first} : files;
  }

 private:
  CommandLines lines_of(CommandVariant const& variant) const {
    return {words_of(variant.text, has_pipeline_), words_of(variant.prepare, false),
            words_of(variant.cleanup, false)};
  }

  std::vector<std::string> words_of(std::string const& text, bool checks_pipelines) const {
    auto words = command_words(text, params_, given_.uses_shell, checks_pipelines);
    if (words.empty()) return words;
    if (auto const* const file = find_named(plugin_.executables, words[0]);
        file != nullptr && !given_.uses_shell)
      words[0] = setup_.in_layout(*file);
    return words;
  }

  Path path_of(std::string const& text) const {
    if (text.empty()) return {};
    return resolve_path(fill_in(text, params_),
                        given_.directory.empty() ? setup_.folder : given_.directory);
  }

  CommandCase const& given_;
  CommandVariant const* variant_ = given_.variants.data();
  // All the variants get one shell, since shells differ in what a command costs them.
  bool has_pipeline_ = given_.uses_shell &&
                       std::ranges::any_of(given_.variants, has_pipeline, &CommandVariant::text);
  Params params_;
  PluginInfo const& plugin_;
  WorkerSetup const& setup_;
};

class CommandWork final : public Work {
 public:
  /// Each run starts afresh, and may start any number of processes.
  Abilities abilities() const override {
    return {.kind = WorkKind::command,
            .long_run_cost = 0,
            .may_share_machine = false,
            .runs_in_worker = false};
  }

  Task task(Subject const& subject, WorkerSetup const& setup,
            Occasion const& occasion) const override {
    auto task = CommandMaker(subject.instance, subject.plugin(), setup).make();
    task.iterations = subject.settings.iterations;
    task.warmup = subject.settings.warmup;
    task.counts_allocations = occasion.kind == RunKind::counting;
    task.observed = occasion.observed;
    return task;
  }

  std::unique_ptr<Pacer> pacer(Settings const& /*settings*/, Samples& samples) const override {
    return child_pacer(samples, false);
  }

  std::vector<LoadedFile> files(PluginInfo const& plugin, WorkerSetup const& setup,
                                std::vector<LoadedFile> /*loaded*/) const override {
    std::vector<LoadedFile> files;
    // A revision's commands may run scripts from its own folder.
    if (!setup.folder.empty()) files.push_back({setup.folder});
    for (auto const& library : plugin.libraries) files.push_back(identify(library.path));
    return files;
  }

  std::vector<Path> code_files(Subject const& subject) const override {
    return CommandMaker(subject.instance, subject.plugin(),
                        subject.launcher.setup(subject.instance))
        .executables();
  }

  void warn_of_doubts(Subject const& subject, Samples& samples) const override {
    if (subject.settings.cold_cache)
      samples.warn_once("`cold_cache` has no effect on a command; empty the caches in `prepare`");
    std::int64_t runs = 0;
    std::vector<std::string> failures;
    for (auto const& [code, count] : samples.exit_codes) {
      runs += count;
      if (code == "0") continue;
      failures.push_back(fmt::format("{} exited with code {}{}", count, code,
                                     code == "127" ? ", as for a command that is not found" : ""));
    }
    if (!failures.empty()) {
      samples.warn_once(fmt::format("its failures were ignored, as was asked: of {}, {}",
                                    count_of(runs, "run"), join(failures, " and ")));
    }
  }

  Reproduction reproduction(Subject const& subject, Samples const& /*samples*/) const override {
    auto const& side = subject.launcher.setup(subject.instance);
    auto const task = CommandMaker(subject.instance, subject.plugin(), side).make();
    Reproduction again{.variables = environment_for(side, subject.settings),
                       .folder = task.directory.empty() ? side.folder : task.directory,
                       .command = task.own.command};
    again.variables.insert(task.variables.begin(), task.variables.end());
    return again;
  }
};

}  // namespace

CommandCase const& command_of(Instance const& instance, PluginInfo const& plugin) {
  return *find_by_name(plugin.commands,
                       instance.case_name.substr(instance.case_name.find('/') + 1));
}

void compare_outputs(Group const& group, std::vector<Samples>& samples) {
  auto const& expected = samples.front().worker_result.observed.output_digest;
  for (std::size_t i = 1; i < samples.size() && samples.front().is_ok(); ++i) {
    if (group.members[i].side != group.members.front().side && samples[i].is_ok() &&
        samples[i].worker_result.observed.output_digest != expected)
      samples[i].fail(Status::wrong, "its output differs from the baseline's");
  }
}

Work const& command_work() {
  static CommandWork const work;
  return work;
}

}  // namespace benchdock::host
