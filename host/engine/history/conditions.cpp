// What has its default is left out, so that a new setting in a later release spoils no store.
#include "engine/history/conditions.hpp"

#include "analysis/history/links.hpp"
#include "planning/request.hpp"
#include "sides/programs.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

class ConditionList {
 public:
  explicit ConditionList(Path const& top) : top_(top.string()) {}

  void add(std::string const& scope, std::string const& name, std::string value) {
    for (std::size_t at = 0; (at = value.find(top_, at)) != std::string::npos; ++at)
      value.replace(at, top_.size(), ".");
    if (!value.empty()) all_.push_back({scope, name, std::move(value)});
  }

  void add(std::string const& scope, std::string const& name,
           std::vector<std::string> const& words) {
    add(scope, name, join(words, "\n"));
  }

  /// Those that are `named` count even with their usual values, as they may undo an earlier rule.
  void add_settings(std::string const& scope, Settings const& own, Settings const& usual,
                    Overrides const& named = {}) {
    for (auto const& setting : all_settings()) {
      bool const is_named = std::ranges::count(named, &setting, &Overrides::value_type::first) > 0;
      if (bears_on_history(setting.name) && (is_named || setting.show(own) != setting.show(usual)))
        all_.push_back({scope, std::string(setting.name), setting.show(own)});
    }
  }

  std::vector<Condition> take() { return std::move(all_); }

 private:
  std::string top_;
  std::vector<Condition> all_;
};

void add_build(SideResolver& resolver, ConditionList& list) {
  auto const recipe = resolver.selection().manifest.build.value_or(Recipe{});
  list.add(whole_scope, "build: source", recipe.source.value_or(Path()).string());
  list.add(whole_scope, "build: cmake", recipe.cmake);
  list.add(whole_scope, "build: targets", recipe.targets);
  list.add(whole_scope, "build: command", recipe.command);
  list.add(whole_scope, "build: outputs", recipe.outputs);
  if (recipe.layouts) list.add(whole_scope, "build: layouts", std::to_string(*recipe.layouts));
  if (!recipe.overlay.empty()) list.add(whole_scope, "build: overlay", resolver.overlay_digest());
  for (auto const& [path, options, configurations] : resolver.listed_plugins()) {
    list.add(whole_scope, path->text + ": flags", options.flags);
    list.add(whole_scope, path->text + ": libraries", options.libraries);
    list.add(whole_scope, path->text + ": defines", name_suffix(options.defines));
  }
  for (char const* const name : {"CC", "CXX", "CUDACXX", "CUDAFLAGS", "CFLAGS", "CXXFLAGS",
                                 "CPPFLAGS", "LDFLAGS", "LDLIBS"}) {
    if (char const* const value = std::getenv(name)) list.add(whole_scope, name, value);
  }
}

void add_all_settings(Selection const& selection, ConditionList& list) {
  auto const general = general_settings(selection);
  list.add_settings(whole_scope, general, {});
  for (auto const& entry : selection.manifest.entries) {
    auto const own = layered(layered(entry.inherited, entry.settings), selection.flags);
    list.add_settings(entry.pattern->text, resolve(own), general, entry.settings);
  }
  for (auto const& rule : selection.manifest.gate) {
    auto const own = layered(layered(selection.manifest.settings, selection.flags), rule.settings);
    list.add_settings(rule.pattern->text, resolve(own), general, rule.settings);
    list.add(rule.pattern->text, "was", rule.was);
  }
}

void add_programs_and_commands(Selection const& selection, ConditionList& list) {
  for (auto const& program : selection.manifest.programs) {
    auto const scope = scope_of(program);
    list.add(scope, "arguments", program.arguments);
    list.add(scope, "directory", program.directory.string());
    list.add(scope, "ignore_failure", program.ignores_failure ? "true" : "");
    if (program.harness) list.add(scope, "harness", program.harness->text);
    std::vector<std::string> figures;
    figures.reserve(program.figures.size());
    for (auto const& figure : program.figures) figures.push_back(join(words_of(figure), "\n"));
    list.add(scope, "figures", figures);
  }
  for (auto const& command : selection.commands) {
    std::vector<std::string> words{command.input, command.directory, name_of(command.outlet),
                                   command.uses_shell ? "shell" : "",
                                   command.ignores_failure ? "ignore_failure" : ""};
    for (auto const& variant : command.variants)
      words.insert(words.end(), {variant.text, variant.prepare, variant.cleanup});
    list.add(std::string(commands_plugin) + "/" + command.name, "commands", words);
  }
}

std::vector<std::string> file_names(std::vector<std::string> paths) {
  for (auto& path : paths) path = Path(path).filename();
  return paths;
}

}  // namespace

std::vector<Condition> conditions_of(SelectionRequest const& request, SideResolver& resolver) {
  ConditionList list(Repository::around(".").value().top());
  add_build(resolver, list);
  add_all_settings(resolver.selection(), list);
  add_programs_and_commands(resolver.selection(), list);
  auto manifests = file_names(request.manifests);
  std::erase(manifests, "benchdock.yaml");
  list.add(whole_scope, "--manifest", manifests);
  list.add(whole_scope, "--plugin", file_names(request.plugins));
  list.add(whole_scope, "--program", file_names(request.programs));
  list.add(whole_scope, "--program-arg", request.program_arguments);
  list.add(whole_scope, "--set", request.sets);
  return list.take();
}

}  // namespace benchdock::host
