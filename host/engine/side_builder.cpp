// Decides what must be built for each side. The `builds` layer does the building.
#include "engine/side_builder.hpp"

#include <algorithm>

#include "builds/making/source_plugin.hpp"
#include "builds/side_files.hpp"
#include "engine/side_plugins.hpp"
#include "engine/side_programs.hpp"
#include "planning/catalog/harnesses.hpp"
#include "support/elf.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool is_on_search_path(std::string const& name, SelectionRequest const& request) {
  return PluginIndex(plugin_search_path(request.plugin_path)).find(name) != nullptr;
}

bool is_source_file(Path const& path) {
  std::error_code error;
  return is_source_or_script(path) && is_regular_file(path, error);
}

/// Returns the plugins in a folder, except those that are named after one of `sources`.
std::vector<Path> plugins_in(Path const& folder, std::vector<Path> const& sources,
                             Observer& observer) {
  auto side = find_side_files({{.path = folder}}).front();
  side.may_be_empty = !sources.empty();
  std::erase_if(side.shared_objects, [&](Path const& file) {
    return std::ranges::count(sources, file.stem(), &Path::stem) > 0;
  });
  std::vector<std::string> warnings;
  auto const found = find_side_plugins({side}, warnings).front();
  for (auto const& warning : warnings) observer.on_warning(warning);
  std::vector<Path> files(found.size());
  std::ranges::transform(found, files.begin(), &PluginFile::path);
  return files;
}

/// Returns the sources that a side given by a path stands for. A folder that has plugins stands for
/// those.
std::vector<Path> sources_at(Path const& path) {
  if (is_source_file(path)) return {path};
  if (!is_directory(path) ||
      std::ranges::any_of(files_under(path, is_shared_object_name), is_plugin_file))
    return {};
  return files_under(path, is_plugin_source);
}

/// Returns the line of a build's log that most likely tells why it failed.
std::string first_error_in(Path const& log) {
  auto const lines = split(read_if_present(log), '\n');
  auto const found = std::ranges::find_if(lines, [](std::string const& line) {
    return !line.starts_with("$ ") && (line.find("error") != std::string::npos ||
                                       line.find("undefined reference") != std::string::npos);
  });
  auto line = found != lines.end() ? *found : lines.back();
  if (auto const here = std::filesystem::current_path().string() + "/"; line.starts_with(here))
    line.erase(0, here.size());
  return line;
}

/// The loader only prints a complaint, and the side would then be measured without its library.
void require_preloads_exist(SideSpec const& spec) {
  if (!spec.variables.contains("LD_PRELOAD")) return;
  auto const errors = capture_with({.words = {"true"}, .variables = spec.variables}).errors;
  if (errors.find("cannot be preloaded") != std::string::npos)
    throw InputError("the side " + spec.label + " cannot start: " + errors);
}

}  // namespace

SideBuilder::SideBuilder(SelectionRequest request, Selection selection, Services const& services)
    : request_(std::move(request)),
      selection_(std::move(selection)),
      builder_(
          {[&observer = services.observer](std::string const& text) { observer.on_notice(text); },
           [&observer = services.observer](std::string const& line) {
             observer.on_build_progress(line);
           },
           services.stop}) {
  // Returns whether the word stands for sources or a folder, and has been dealt with.
  auto const take = [&](std::string const& word, Path const& from) {
    auto const path = resolve_path(word, from);
    std::error_code error;
    bool const is_folder = !word.empty() && is_directory(path, error) &&
                           !(is_plain_name(word) && is_on_search_path(word, request_));
    if (!is_folder && !is_source_file(path)) return false;
    auto const sources = is_folder ? files_under(path, is_plugin_source) : std::vector{path};
    sources_.insert(sources_.end(), sources.begin(), sources.end());
    if (!is_folder) return true;
    auto const plugins = plugins_in(path, sources, services.observer);
    request_.plugins.insert(request_.plugins.end(), plugins.begin(), plugins.end());
    for (auto const* const files : {&sources, &plugins})
      in_folders_.insert(files->begin(), files->end());
    return true;
  };
  for (auto const& word : std::exchange(request_.plugins, {})) {
    if (!take(word, {})) request_.plugins.push_back(word);
  }
  std::erase_if(selection_.manifest.plugins, [&](NodePtr const& node) {
    return !is_plain_name(node->text) && take(node->text, node->location.source->folder);
  });
}

std::vector<Path> SideBuilder::compile(std::vector<Path> const& sources,
                                       CompilerChoice const& compiler) {
  std::vector<Path> plugins;
  for (auto const& source : sources) {
    auto const& plugin = plugins.emplace_back(builder_.build_source(source, compiler));
    if (plugin != source && !is_plugin_file(plugin))
      throw InputError(source.string() + " defines no plugin; it needs BENCHDOCK_PLUGIN");
  }
  return plugins;
}

Candidate SideBuilder::compile_candidate(Path const& source) {
  try {
    return {source, compile({source}, {}).front()};
  } catch (BuildFailed const& failure) {
    return {.origin = source, .fault = "it did not build: " + first_error_in(failure.log)};
  } catch (InputError const& error) {
    return {.origin = source, .fault = error.what()};
  }
}

void SideBuilder::compile_selected_sources() {
  // A file that is named as well as found in a folder is taken once, and as named.
  std::vector<Path> named;
  for (auto const& source : sources_) {
    bool const is_named = !in_folders_.contains(source) || std::ranges::count(sources_, source) > 1;
    if (is_named && std::ranges::count(named, source) == 0) named.push_back(source);
  }
  std::erase_if(request_.plugins,
                [&](std::string const& word) { return in_folders_.contains(word); });
  std::ranges::copy(compile(named, {}), std::back_inserter(request_.plugins));
  for (auto const& file : in_folders_) {
    if (std::ranges::count(named, file) > 0) continue;
    request_.candidates.push_back(is_source_or_script(file) ? compile_candidate(file)
                                                            : Candidate{file, file});
  }
}

/// Returns whether a named side with no `from` is the project, and not what `run` would load.
bool SideBuilder::means_working_tree(SideSpec const& spec) const {
  auto const& manifest = selection_.manifest;
  if (manifest.build) return true;
  if (!sources_.empty()) return false;
  if (spec.compiler != CompilerChoice{}) return true;
  if (!request_.plugins.empty() || !manifest.plugins.empty() || !manifest.programs.empty() ||
      !manifest.commands.empty())
    return false;
  auto globs = selection_.filters;
  for (auto const& entry : manifest.entries) globs.push_back(entry.pattern->text);
  return std::ranges::none_of(
      globs, [&](std::string const& glob) { return is_on_search_path(plugin_of(glob), request_); });
}

void SideBuilder::build_revision(SideSpec const& spec, SidePath& side) {
  if (!project_) {
    project_ = find_project(Repository::around(".").value(), selection_.manifest.build, sources_,
                            !selection_.commands.empty());
    Harnesses const harnesses(request_.plugin_path);
    project_->named_executables = named_executables(selection_);
    project_->has_benchmarks = [harnesses](Path const& file) {
      return harnesses.of(file) != nullptr;
    };
    project_->harnesses = join(harnesses.names(), " ");
    // A plugin in the user's own build folder must not stand in for that of a revision.
    std::erase_if(selection_.manifest.plugins, [&](NodePtr const& node) {
      return !is_plain_name(node->text) &&
             is_inside(resolve_path(node->text, node->location.source->folder),
                       project_->repository.top());
    });
  }
  auto& revision = side.revision.emplace(spec.revision);
  revision.label = spec.label;
  auto const tree =
      builder_.build_revision(*project_, revision, spec.compiler, spec.may_be_too_old);
  revision.no_benchmarks =
      tree.plugins.empty() && tree.executables.empty() && selection_.commands.empty();
  for (auto const& file : tree.executables) side.executables.push_back(tree.folder / file);
  side.build_hints = tree.hints;
  side.repository = project_->repository.top();
  side.source = tree.folder / "source";
  side.path = tree.folder;
  side.workspace = tree.workspace;
  side.working_folder = (tree.folder / "source" / project_->folder).lexically_normal();
  if (!is_directory(side.working_folder)) side.working_folder = tree.folder;
  side.files.emplace();
  for (auto const* const files : {&tree.plugins, &tree.libraries}) {
    for (auto const& file : *files) side.files->push_back(tree.folder / file);
  }
  if (!always_missing_) always_missing_.emplace(tree.missing.begin(), tree.missing.end());
  std::erase_if(*always_missing_,
                [&](auto const& name) { return std::ranges::count(tree.missing, name) == 0; });
}

SidePath SideBuilder::build_side(SideSpec spec) {
  require_preloads_exist(spec);
  if (spec.kind == SideSpec::Kind::selection && means_working_tree(spec)) {
    spec.kind = SideSpec::Kind::revision;
    spec.revision = working_tree_revision();
  }
  SidePath side{.label = spec.label, .variables = spec.variables};
  auto others = sources_;
  if (spec.kind == SideSpec::Kind::revision) {
    build_revision(spec, side);
    std::erase_if(
        others, [&](Path const& source) { return is_inside(source, project_->repository.top()); });
  } else if (spec.kind == SideSpec::Kind::selection) {
    side.is_selection = true;
    side.files = compile(std::exchange(others, {}), spec.compiler);
  } else if (auto const sources = sources_at(spec.path); !sources.empty()) {
    side.files = compile(sources, spec.compiler);
  } else if (spec.compiler == CompilerChoice{}) {
    side.path = spec.path;
  } else {
    throw InputError("the side " + spec.label + " has a compiler or flags, but " +
                     spec.path.string() + " is built already; take it from a source or a revision");
  }
  side.more_plugins = compile(others, spec.compiler);
  return side;
}

std::vector<SidePath> SideBuilder::build_sides(std::vector<SideSpec> const& specs) {
  std::vector<SidePath> sides;
  sides.reserve(specs.size());
  for (auto const& spec : specs) sides.push_back(build_side(spec));
  if (always_missing_ && !always_missing_->empty())
    throw InputError("build: no side has the target or output " +
                     in_quotes(*always_missing_->begin()));
  if (std::ranges::all_of(sides, [](SidePath const& side) {
        return side.revision && side.revision->no_benchmarks;
      })) {
    throw InputError(
        "no side's build made a plugin, or a program with benchmarks. Say in the manifest's "
        "`build` how to "
        "turn them on, or add one with benchdock_add_plugin." +
        advice_on_building(sides.back()));
  }
  return sides;
}

SelectionRequest with_sources_compiled(SelectionRequest const& request, Services const& services) {
  SideBuilder builder(request, {}, services);
  builder.compile_selected_sources();
  return builder.request();
}

}  // namespace benchdock::host
