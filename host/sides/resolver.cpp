// Decides what must be built for each side. The `builds` layer does the building.
#include "sides/resolver.hpp"

#include <algorithm>

#include "builds/binaries.hpp"
#include "builds/making/source_plugin.hpp"
#include "planning/catalog/harnesses.hpp"
#include "sides/folders.hpp"
#include "sides/plugins.hpp"
#include "sides/programs.hpp"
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
                             BuildEvents const& events) {
  std::vector<Side> sides{{.kind = Side::Kind::folder,
                           .path = folder,
                           .shared_objects = files_under(folder, is_shared_object_name)}};
  auto& side = sides.front();
  std::erase_if(side.shared_objects, [&](Path const& file) {
    return std::ranges::count(sources, file.stem(), &Path::stem) > 0;
  });
  std::ranges::for_each(choose_plugins(sides), events.on_warning);
  if (sources.empty()) require_benchmarks(side);
  std::vector<Path> files(side.plugins.size());
  std::ranges::transform(side.plugins, files.begin(), &PluginFile::path);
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

void require_plugin(PluginSource const& source, Path const& plugin) {
  if (plugin != source.file && !is_plugin_file(plugin))
    throw InputError(source.file.string() + " defines no plugin; it needs BENCHDOCK_PLUGIN");
}

Candidate candidate_from(PluginSource const& source, std::future<Path> built) {
  Candidate candidate{.origin = source.file, .configuration = source.configuration};
  try {
    auto const plugin = built.get();
    require_plugin(source, plugin);
    candidate.plugin = plugin;
  } catch (BuildFailed const& failure) {
    candidate.fault = "it did not build: " + first_error_in(failure.log);
  } catch (InputError const& error) {
    candidate.fault = error.what();
  }
  return candidate;
}

/// The loader only prints a complaint, and the side would then be measured without its library.
void require_preloads_exist(SideSpec const& spec) {
  if (!spec.variables.contains("LD_PRELOAD")) return;
  auto const errors = capture_with({.words = {"true"}, .variables = spec.variables}).errors;
  if (errors.find("cannot be preloaded") != std::string::npos)
    throw InputError("the side " + spec.label + " cannot start: " + errors);
}

}  // namespace

SideResolver::SideResolver(SelectionRequest request, Selection selection, BuildEvents const& events)
    : request_(std::move(request)), selection_(std::move(selection)), builder_(events) {
  // A source that is named as well as found in a folder is taken once, and as named.
  std::set<Path> named;
  // Returns whether the word stands for sources or a folder, and has been dealt with.
  auto const take = [&](std::string const& word, Path const& from, PluginSource source) {
    auto const path = source.file = resolve_path(word, from);
    if (is_source_file(path)) {
      named.insert(path);
      add_source(std::move(source));
      return true;
    }
    if (std::error_code error; word.empty() || !is_directory(path, error) ||
                               (is_plain_name(word) && is_on_search_path(word, request_)))
      return false;
    auto const sources = files_under(path, is_plugin_source);
    for (auto const& file : sources) add_source({file});
    auto const plugins = plugins_in(path, sources, events);
    request_.plugins.insert(request_.plugins.end(), plugins.begin(), plugins.end());
    for (auto const* const files : {&sources, &plugins})
      in_folders_.insert(files->begin(), files->end());
    return true;
  };
  for (auto const& word : std::exchange(request_.plugins, {})) {
    if (!take(word, {}, {})) request_.plugins.push_back(word);
  }
  std::erase_if(selection_.manifest.plugins, [&](PluginEntry const& entry) {
    auto const& [node, options, configurations] = entry;
    auto const& from = node->location.source->folder;
    auto source = options;
    source.file = resolve_path(node->text, from);
    if (configurations.empty() || !is_source_file(source.file))
      return !is_plain_name(node->text) && take(node->text, from, options);
    named.insert(source.file);
    for (auto const& configuration : configurations) {
      source.configuration = configuration;
      if (std::ranges::count(configured_, source) == 0) configured_.push_back(source);
    }
    return true;
  });
  // A source that needs its defines would not compile without them.
  std::erase_if(sources_, [&](PluginSource const& source) {
    return std::ranges::count(configured_, source.file, &PluginSource::file) > 0;
  });
  for (auto const& file : named) in_folders_.erase(file);
}

/// A manifest's flags and libraries hold for a source however else it is named.
void SideResolver::add_source(PluginSource source) {
  auto const known = std::ranges::find(sources_, source.file, &PluginSource::file);
  if (known == sources_.end()) return sources_.push_back(std::move(source));
  if (source.folder.empty() || source == *known) return;
  if (!known->folder.empty())
    throw InputError(
        source.file.string() +
        " is listed twice, with different flags or libraries; to compare those, use `sides`");
  *known = std::move(source);
}

/// A side's source is compiled as the manifest says of a source with that file name.
std::vector<PluginSource> SideResolver::with_options(std::vector<Path> const& files) const {
  std::vector<PluginSource> sources;
  for (auto const& file : files) {
    auto const listed = std::ranges::find(sources_, file.filename(),
                                          [](auto const& of) { return of.file.filename(); });
    sources.emplace_back(listed != sources_.end() ? *listed : PluginSource{}).file = file;
  }
  return sources;
}

std::vector<Path> SideResolver::compile(std::vector<PluginSource> const& sources,
                                        CompilerChoice const& compiler) {
  std::vector<Path> plugins;
  for (auto const& source : sources) {
    require_plugin(source, plugins.emplace_back(builder_.build_source(source, compiler)));
  }
  return plugins;
}

void SideResolver::add_candidates() {
  std::vector<PluginSource> sources;
  for (auto const& file : in_folders_) {
    if (is_source_or_script(file)) sources.push_back({file});
  }
  sources.insert(sources.end(), configured_.begin(), configured_.end());
  auto plugins = builder_.build_sources(sources);
  std::size_t next = 0;
  auto const take_next = [&] {
    auto const index = next++;
    return candidate_from(sources[index], std::move(plugins[index]));
  };
  for (auto const& file : in_folders_)
    request_.candidates.push_back(is_source_or_script(file) ? take_next() : Candidate{file, file});
  while (next < sources.size()) request_.candidates.push_back(take_next());
}

Side SideResolver::resolve_selection() {
  auto named = sources_;
  std::erase_if(named,
                [&](PluginSource const& source) { return in_folders_.contains(source.file); });
  std::erase_if(request_.plugins,
                [&](std::string const& word) { return in_folders_.contains(word); });
  std::ranges::copy(compile(named, {}), std::back_inserter(request_.plugins));
  add_candidates();
  return {.kind = Side::Kind::selection};
}

/// Returns whether a named side with no `from` is the project, and not what `run` would load.
bool SideResolver::means_working_tree(SideSpec const& spec) const {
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

Project const& SideResolver::project() {
  if (project_) return *project_;
  project_ = find_project(Repository::around(".").value(), selection_.manifest.build, sources_,
                          may_need_no_build(selection_));
  Harnesses const harnesses(request_.plugin_path);
  // A build takes long, so a harness that is missing is reported before one.
  for (auto const& entry : selection_.manifest.programs) {
    if (entry.harness) harnesses.for_entry(entry);
  }
  project_->named_executables = named_executables(selection_);
  project_->has_benchmarks = [harnesses](Path const& file) {
    return harnesses.of(file) != nullptr;
  };
  project_->harnesses = join(harnesses.names(), " ");
  // A plugin in the user's own build folder must not stand in for that of a revision.
  std::erase_if(selection_.manifest.plugins, [&](PluginEntry const& entry) {
    auto const& node = entry.path;
    return !is_plain_name(node->text) &&
           is_inside(resolve_path(node->text, node->location.source->folder),
                     project_->repository.top());
  });
  return *project_;
}

void SideResolver::build_revision(SideSpec const& spec, Side& side) {
  auto& revision = side.revision.emplace(spec.revision);
  revision.label = spec.label;
  side.build = builder_.build_revision(project(), revision, spec.compiler, spec.may_be_too_old);
  revision.source_digest = side.build.source_digest;
  revision.no_benchmarks = side.build.plugins.empty() && side.build.executables.empty() &&
                           !may_need_no_build(selection_);
  side.kind = Side::Kind::revision;
  side.path = side.build.folder.path;
  side.repository = project().repository.top();
  side.working_folder = (side.build.folder.source() / project().folder).lexically_normal();
  if (!is_directory(side.working_folder)) side.working_folder = side.path;
}

Side SideResolver::resolve_one(SideSpec const& spec) {
  Side side{.label = spec.label, .variables = spec.variables, .compiler = spec.compiler};
  auto others = sources_;
  if (spec.kind == SideSpec::Kind::revision) {
    build_revision(spec, side);
    std::erase_if(others,
                  [&](auto const& source) { return is_inside(source.file, side.repository); });
  } else if (spec.kind == SideSpec::Kind::selection) {
    side.compiled = compile(std::exchange(others, {}), spec.compiler);
  } else if (auto const sources = sources_at(spec.path); !sources.empty()) {
    side.kind = Side::Kind::sources;
    side.compiled = compile(with_options(sources), spec.compiler);
  } else if (spec.compiler == CompilerChoice{}) {
    side.kind = is_directory(spec.path) ? Side::Kind::folder : Side::Kind::file;
    side.path = spec.path;
  } else {
    throw InputError("the side " + spec.label + " has a compiler or flags, but " +
                     spec.path.string() + " is built already; take it from a source or a revision");
  }
  side.more_plugins = compile(others, spec.compiler);
  return side;
}

std::vector<Side> SideResolver::resolve(std::vector<SideSpec> specs) {
  if (!configured_.empty())
    throw InputError(configured_.front().file.string() +
                     " has lists under `defines`, which run, check and tune rank against each "
                     "other; a comparison of sides needs one value for each");
  std::vector<Revision> revisions;
  for (auto& spec : specs) {
    require_preloads_exist(spec);
    if (spec.kind == SideSpec::Kind::selection && means_working_tree(spec)) {
      spec.kind = SideSpec::Kind::revision;
      spec.revision = working_tree_revision();
    }
    if (spec.kind == SideSpec::Kind::revision) revisions.push_back(spec.revision);
  }
  if (!revisions.empty()) builder_.require_comparable(project(), revisions);
  std::vector<Side> sides;
  sides.reserve(specs.size());
  for (auto const& spec : specs) sides.push_back(resolve_one(spec));
  return sides;
}

void require_recipe_met(std::vector<Side> const& sides) {
  for (auto const& side : sides) {
    for (auto const& name : side.build.missing) {
      if (std::ranges::all_of(sides, [&](Side const& any) {
            return !any.revision || std::ranges::count(any.build.missing, name) > 0;
          }))
        throw InputError("build: no side has the target or output " + in_quotes(name));
    }
  }
  if (std::ranges::all_of(
          sides, [](Side const& side) { return side.revision && side.revision->no_benchmarks; })) {
    throw InputError(
        "no side's build made a plugin, or a program with benchmarks. Say in the manifest's "
        "`build` how to turn them on, or add one with benchdock_add_plugin." +
        advice_on_building(sides.back()));
  }
}

}  // namespace benchdock::host
