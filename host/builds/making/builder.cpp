// Writes the order for each build: what identifies it, and how it is made.
#include "builds/making/builder.hpp"

#include <span>

#include "builds/making/project_build.hpp"
#include "builds/making/source_plugin.hpp"
#include "builds/watch/open_watch.hpp"
#include "model/layouts.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string name_of_revision(Revision const& revision, CompilerChoice const& compiler) {
  auto const chosen = std::string(trim(compiler.compiler + " " + compiler.flags));
  return (revision.uncommitted
              ? "the working tree"
              : short_commit(revision.commit) + " " + in_quotes(revision.subject)) +
         (chosen.empty() ? "" : " with " + chosen);
}

std::string identity_of(PluginSource const& source) {
  return shell_words(
      concatenate({{source.file},
                   source.flags,
                   {"--"},
                   source.libraries,
                   {name_suffix(source.defines), name_suffix(source.configuration)}}));
}

std::string pin_of(PluginSource const& source, CompilerChoice const& compiler) {
  return join({identity_of(source), compiler.compiler, compiler.flags}, " ");
}

BuildOrder order_for(Project const& project, Snapshot const& snapshot, std::string const& subject) {
  auto const& recipe = project.recipe;
  auto const& top = project.repository.top();
  BuildOrder order{
      .verb = "building",
      .subject = subject,
      .description =
          (top / project.folder / "").lexically_normal().parent_path().string() + ": " + subject,
      .repository = top,
      .layouts = static_cast<std::size_t>(recipe.layouts.value_or(default_layouts)),
      .executables = {project.named_executables.begin(), project.named_executables.end()}};
  order.key.add(top.string()).add(project.folder.string()).add(snapshot.digest());
  order.key.add(recipe.command).add(std::to_string(recipe.layouts.value_or(0)));
  for (auto const& words : {recipe.cmake, recipe.targets, recipe.outputs, order.executables})
    order.key.add(shell_words(words));
  order.key.add(project.has_own_build ? "own" : "");
  for (auto const& source : project.sources)
    order.key.add(identity_of(source)).add(source.folder.string());
  order.conditions.add(project.harnesses);
  // A build may ask git for its version. Git's objects never change, so they are no inputs.
  for (auto const& [prefix, checkout] : snapshot.checkouts) {
    order.key.add(prefix).add(checkout.commit);
    order.conditions.add(checkout.tags);
    order.ignored.push_back(weakly_canonical(checkout.repository.common_folder() / "objects"));
  }
  return order;
}

std::string advice_on_failure(Project const& project, Snapshot const& snapshot) {
  std::string advice;
  if (!snapshot.missing_submodules.empty()) {
    advice += "\nThe submodule " + snapshot.missing_submodules.begin()->first +
              " is empty; if the build needs it, run `git submodule update --init --recursive`";
  }
  if (project.has_own_build && project.recipe.command.empty() && project.recipe.targets.empty())
    advice += "\nIn benchdock.yaml, `build` can add CMake options or name the targets";
  return advice;
}

/// Returns whether the user's files define a plugin, and those in the folder `copy` do not.
bool predates_benchmarks(Repository const& repository, Path const& copy) {
  auto const define_plugin = [&](char const* which, Path const& folder) {
    return repository
        .attempt({"grep", which, "--quiet", "-I", "-e", "BENCHDOCK_PLUGIN", "-e",
                  "benchdock_add_plugin", "-e", "benchdock_plugin_entry"},
                 {{"GIT_WORK_TREE", folder}})
        .succeeded;
  };
  return !define_plugin("--no-index", copy) && define_plugin("--untracked", repository.top());
}

}  // namespace

CleanBuilds& Builder::clean_builds() {
  return clean_builds_ ? *clean_builds_ : clean_builds_.emplace(events_);
}

Descriptor Builder::hold_off_builds() const {
  return clean_builds_ ? clean_builds_->cache().lock_for_measuring() : Descriptor();
}

BuiltTree Builder::unless_pinned(std::string const& subject,
                                 std::function<BuiltTree()> const& obtain) {
  if (auto const folder = pinned_.find(subject)) return read_built_tree({*folder});
  try {
    auto tree = obtain();
    pinned_.add(subject, tree.folder.path);
    return tree;
  } catch (BuildFailed const& failure) {
    pinned_.add(subject, failure.log);
    throw;
  }
}

/// Returns an empty path if the source cannot use one.
Path Builder::precompiled_header(PluginSource const& source, Toolchain const& toolchain) {
  auto const header = header_to_precompile(source);
  if (!header) return {};
  auto const flags = shell_words(
      concatenate({source.flags, {variable_or_empty("CPPFLAGS"), variable_or_empty("CXXFLAGS")}}));
  // Only flags can make the header depend on the folder that it is compiled in.
  bool const has_flags = flags != shell_words({"", ""}) || !toolchain.choice().flags.empty();
  auto const key = Digest().add(*header).add(flags).add(
      has_flags ? resolve_path("", source.folder).string() : "");
  auto const& [compiler, compiler_flags] = toolchain.choice();
  auto const [known, is_new] =
      precompiled_headers_.try_emplace(Digest(key).add(compiler).add(compiler_flags).hex());
  auto const make = [&](BuildSite const& site) {
    precompile_header(*header, source, site);
    return BuiltTree{};
  };
  try {
    if (is_new)
      known->second =
          precompiled_header_in(clean_builds()
                                    .obtain({.key = key,
                                             .verb = "precompiling",
                                             .subject = "<" + *header + ">",
                                             .description = "the precompiled <" + *header + ">",
                                             .make = make},
                                            toolchain)
                                    .folder);
  } catch (BuildFailed const&) {
    return {};  // The source's own build will tell what is wrong with the flags.
  }
  return known->second;
}

BuildOrder Builder::order_for_source(PluginSource const& source, Toolchain const& toolchain) {
  auto const& file = source.file;
  return {.key = Digest().add(identity_of(source)).add(read_file(file)),
          .conditions = Digest().add(resolve_path("", source.folder).string()),
          .verb = "compiling",
          .subject = proximate(file),
          .description = file.string() + name_suffix(source.configuration),
          .layouts = default_layouts,
          .make = [source, header = precompiled_header(source, toolchain)](BuildSite const& site) {
            auto const plugin = site.folder.build() / source.file.stem() += ".so";
            compile_plugin(source, plugin, site, header);
            return BuiltTree{.plugins = {plugin}};
          }};
}

Path Builder::build_source(PluginSource const& source, CompilerChoice const& compiler) {
  if (loader_of(source.file) != nullptr) return source.file;
  auto const obtain = [&] {
    Toolchain const toolchain(compiler);
    return clean_builds().obtain(order_for_source(source, toolchain), toolchain);
  };
  return unless_pinned(pin_of(source, compiler), obtain).plugins.at(0);
}

std::vector<std::future<Path>> Builder::build_sources(std::vector<PluginSource> const& sources) {
  std::map<PluginSource const*, std::future<BuiltTree>> trees;
  std::vector<PluginSource const*> ordered;
  for (auto const& source : sources) {
    if (loader_of(source.file) == nullptr && !pinned_.are_given() && is_file(source.file))
      ordered.push_back(&source);
  }
  if (!ordered.empty()) {
    Toolchain const toolchain({});
    std::vector<BuildOrder> orders;
    orders.reserve(ordered.size());
    for (auto const* const source : ordered) orders.push_back(order_for_source(*source, toolchain));
    auto next = ordered.begin();
    for (auto& tree : clean_builds().obtain_all(std::move(orders), toolchain))
      trees[*next++] = std::move(tree);
  }
  std::vector<std::future<Path>> plugins;
  for (auto const& source : sources) {
    auto const take = [&] {
      if (!trees.contains(&source)) return build_source(source, {});
      return unless_pinned(pin_of(source, {}), [&] { return trees[&source].get(); }).plugins.at(0);
    };
    plugins.emplace_back(std::async(std::launch::deferred, take)).wait();
  }
  return plugins;
}

Snapshots& Builder::snapshots(Project const& project) {
  if (snapshots_) return *snapshots_;
  return snapshots_.emplace(project.repository, clean_builds().cache().root().parent_path());
}

std::string Builder::overlay_digest(Project const& project) {
  Snapshot overlay;
  for (auto const& path : project.recipe.overlay)
    snapshots(project).overlay(overlay, project.from_top(path));
  return overlay.digest();
}

Snapshot Builder::snapshot_of(Project const& project, Revision& revision) {
  auto& all = snapshots(project);
  bool const is_working_tree = revision.uncommitted;
  auto snapshot = is_working_tree ? all.of_working_tree() : all.of_commit(revision.commit);
  if (is_working_tree && !revision.commit.empty())
    revision.uncommitted = snapshot.files != all.of_commit(revision.commit).files;
  for (auto const& path : project.recipe.overlay) all.overlay(snapshot, project.from_top(path));
  for (auto const& source : project.sources) {
    if (is_working_tree && !snapshot.files.contains(source.file))
      throw InputError("git ignores " + source.file.string() +
                       ", so no revision has it; list it under `overlay`");
  }
  return snapshot;
}

void Builder::require_comparable(Project const& project, std::vector<Revision> revisions) {
  if (pinned_.are_given()) return;
  auto const first = snapshot_of(project, revisions.at(0));
  for (auto& other : std::span(revisions).subspan(1))
    require_same_missing_submodules(first, snapshot_of(project, other));
}

/// Returns whether the snapshot has another file at that path than the working tree has.
bool Builder::differs_from_working_tree(Snapshot const& snapshot, std::string const& path) {
  auto const entry_in = [&](Snapshot const& one) {
    return one.files.contains(path) ? one.files.at(path) : "";
  };
  return !snapshot.from_disk.contains(path) &&
         entry_in(snapshot) != entry_in(snapshots_->of_working_tree());
}

/// Throws InputError if the build reads a file of the user's working tree in place of its own,
/// differing one.
BuiltTree Builder::build_from_own_files(Project const& project, Snapshot const& snapshot,
                                        BuildSite const& site) {
  auto const top = (project.repository.top() / "").string();
  // The files themselves tell only that somebody has opened them, so a trace is better.
  std::set<std::string> untraced;
  if (!site.log.is_watching()) {
    for (auto const& [path, entry] : snapshots_->of_working_tree().files) {
      if (differs_from_working_tree(snapshot, path)) untraced.insert(top + path);
    }
  }
  OpenWatch watch(untraced);
  auto tree = build_project(project, snapshot, site);
  auto foreign = watch.first_opened();
  for (auto const& [input, stamp] : site.log.sightings().inputs) {
    if (!foreign && input.starts_with(top) &&
        differs_from_working_tree(snapshot, input.substr(top.size())))
      foreign = input;
  }
  if (!foreign) return tree;
  throw InputError("the build reads " + *foreign +
                   ", through which every revision would get today's file; give a relative path "
                   "in the flags, the recipe or the variable that leads there");
}

BuiltTree Builder::make_revision(Project const& project, Snapshot const& snapshot,
                                 BuildSite const& site, std::string const& subject,
                                 bool may_be_too_old) {
  try {
    return build_from_own_files(project, snapshot, site);
  } catch (BuildFailed const& failure) {
    if (!may_be_too_old || !predates_benchmarks(project.repository, site.folder.source()))
      throw BuildFailed(failure.what() + advice_on_failure(project, snapshot), failure.log);
    events_.on_notice(subject +
                      " did not build, but is older than the first benchmark; the log is " +
                      failure.log.string());
    return {.source_digest = snapshot.digest(), .has_failed = true};
  }
}

BuiltTree Builder::build_revision(Project const& project, Revision& revision,
                                  CompilerChoice const& compiler, bool may_be_too_old) {
  return unless_pinned(join({revision.label, compiler.compiler, compiler.flags}, " "), [&] {
    Toolchain const toolchain(compiler);
    auto const snapshot = snapshot_of(project, revision);
    auto const subject = name_of_revision(revision, compiler);
    auto order = order_for(project, snapshot, subject);
    order.make = [&](BuildSite const& site) {
      return make_revision(project, snapshot, site, subject, may_be_too_old);
    };
    return clean_builds().obtain(std::move(order), toolchain);
  });
}

}  // namespace benchdock::host
