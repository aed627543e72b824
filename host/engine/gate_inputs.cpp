// Every side is judged by the manifest in the working tree. To see whether a change has loosened
// that, the baseline's own manifest is read from git, and planned too.
#include "engine/gate_inputs.hpp"

#include <algorithm>

#include "analysis/gate/loosening.hpp"
#include "model/acceptance.hpp"
#include "planning/expand.hpp"
#include "planning/request.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Gives the manifests as a commit has them. One that git does not track is the same for all.
class FormerManifests {
 public:
  FormerManifests(Repository const& repository, std::string commit)
      : repository_(repository), commit_(std::move(commit)) {}

  std::string read(Path const& path) {
    auto const whole = weakly_canonical(absolute(path));
    if (!is_inside(whole, repository_.top())) return manifest_on_disk(path);
    auto const inner = whole.lexically_relative(repository_.top());
    auto former = repository_.file_at(commit_, inner);
    if (!former && !repository_.file_at("HEAD", inner)) return manifest_on_disk(path);
    is_new_ = is_new_ || !former;
    differs_ = differs_ || !former || trim(*former) != trim(read_if_present(path));
    return former.value_or("{}");
  }

  bool differs() const { return differs_; }
  bool is_new() const { return is_new_; }

 private:
  Repository const& repository_;
  std::string commit_;
  bool differs_ = false;
  bool is_new_ = false;
};

/// Names what a manifest hands to a run besides its entries, so that a loss can be noticed.
std::set<std::string> sources_of_cases(Manifest const& manifest) {
  std::set<std::string> sources;
  for (auto const& plugin : manifest.plugins) sources.insert("the plugin " + plugin.path->text);
  for (auto const& program : manifest.programs) sources.insert("the program " + program.path->text);
  for (auto const& entry : manifest.commands) {
    for (auto const& command : entry.commands) sources.insert("the command " + command->text);
  }
  return sources;
}

/// Maps each thing that decides which cases and metrics a program or a command has to its name.
std::map<std::string, std::string> declarations_in(Selection const& selection) {
  std::map<std::string, std::string> all;
  auto const add = [&](std::string const& name, std::vector<std::string> const& details = {}) {
    all[name + "\n" + join(details, "\n")] = name;
  };
  auto const add_values = [&](std::string const& owner, Named<std::vector<Scalar>> const& params) {
    for (auto const& [name, values] : params) {
      for (auto const& value : values) add(name + "=" + to_text(value) + " of " + owner);
    }
  };
  for (auto const& [path, options, configurations] : selection.manifest.plugins) {
    add("the flags of " + path->text, options.flags);
    add("the libraries of " + path->text, options.libraries);
    for (auto const& [name, value] : options.defines) add(name + "=" + value + " of " + path->text);
  }
  for (auto const& program : selection.manifest.programs) {
    auto const& owner = program.path->text;
    add("the arguments of " + owner, program.arguments);
    if (program.harness) add("the harness of " + owner, {program.harness->text});
    if (!program.ignores_failure) add("the check of the exit code of " + owner);
    for (auto const& figure : program.figures) add("a figure of " + owner, words_of(figure));
    add_values(owner, program.values);
  }
  for (auto const& command : selection.commands) {
    if (!command.ignores_failure) add("the check of the exit code of " + command.name);
    add_values(command.name, command.params);
  }
  return all;
}

std::vector<std::string> looser_sections(Selection const& former, Selection const& latter) {
  auto const& before = former.manifest;
  auto const& after = latter.manifest;
  std::vector<std::string> sentences;
  auto const kept = sources_of_cases(after);
  for (auto const& source : sources_of_cases(before)) {
    if (!kept.contains(source)) sentences.push_back("it no longer names " + source);
  }
  auto const declared = declarations_in(latter);
  std::set<std::string> altered;
  for (auto const& [text, name] : declarations_in(former)) {
    if (!declared.contains(text)) altered.insert(name);
  }
  // A program that is no longer named has lost all its declarations too.
  if (sentences.empty()) {
    for (auto const& name : altered) sentences.push_back("it changes or drops " + name);
  }
  auto const overlaid = before.build.value_or(Recipe{}).overlay;
  auto const recipe = after.build.value_or(Recipe{});
  for (auto const& path : recipe.overlay) {
    if (std::ranges::count(overlaid, path) == 0)
      sentences.push_back("it gives the baseline its own " + path + ", as an overlay");
  }
  return sentences;
}

std::vector<std::string> loosened_since(Repository const& repository, std::string const& baseline,
                                        SelectionRequest const& request, Selection const& selection,
                                        PlannedRun& planned) {
  FormerManifests former(repository, baseline);
  Diagnostics mistakes;
  auto before =
      read_selection(request, mistakes, [&](Path const& path) { return former.read(path); });
  auto const& manifest = selection.manifest;
  // A project that needs a manifest to be measured had no gate before it had one.
  bool const adopts = former.is_new() && (manifest.build || !sources_of_cases(manifest).empty());
  if (!former.differs() || adopts || !mistakes.empty()) return {};
  auto sentences = looser_sections(before, read_selection(request, mistakes));

  // The plugins and the commands are those of this run, as no others are built.
  before.manifest.plugins = manifest.plugins;
  before.commands = selection.commands;
  auto catalog = planned.catalogs.of(0);
  std::vector<std::string> warnings;
  try {
    std::ranges::move(find_loosening(expand(before, catalog, mistakes, warnings), planned.plan),
                      std::back_inserter(sentences));
  } catch (InputError const& error) {
    sentences.push_back("it no longer selects what fails to load: " + first_line(error.what()));
  }
  return sentences;
}

}  // namespace

Gate gate_with_trailers(std::vector<Side> const& sides) {
  Gate gate;
  auto const& baseline = sides.front().revision;
  auto const repository = baseline ? Repository::around(sides.front().repository) : std::nullopt;
  if (!baseline || !repository) return gate;
  for (auto const& side : sides) {
    if (!side.revision || side.revision->commit == baseline->commit) continue;
    for (auto const& [commit, message] :
         repository->messages_with("benchdock", baseline->commit, side.revision->commit)) {
      for (auto const& text : trailers_in(message))
        gate.acceptances.push_back({text, commit, side.label});
    }
    gate.lacks_commits =
        gate.lacks_commits || repository->is_cut_between(baseline->commit, side.revision->commit);
  }
  return gate;
}

Gate open_gate(RunRequest const& request, Selection const& selection, PlannedRun& planned) {
  auto const& sides = planned.catalogs.sides();
  auto gate = gate_with_trailers(sides);
  gate.acceptances.insert(gate.acceptances.begin(), request.acceptances.begin(),
                          request.acceptances.end());
  auto const& baseline = sides.front().revision;
  auto const& last = sides.back().revision;
  auto const repository = baseline ? Repository::around(sides.front().repository) : std::nullopt;
  if (baseline && last && repository && last->commit == repository->find_commit("HEAD"))
    gate.loosened =
        loosened_since(*repository, baseline->commit, request.selection, selection, planned);
  return gate;
}

}  // namespace benchdock::host
