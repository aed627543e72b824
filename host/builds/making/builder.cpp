// A key is looked up again once the lock is held, since another command may just have built it.
#include "builds/making/builder.hpp"

#include "builds/making/project_build.hpp"
#include "builds/making/source_plugin.hpp"
#include "model/layouts.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns a digest of all that decides how a project is built, apart from its files.
Digest workspace_digest(Project const& project, Toolchain const& toolchain) {
  auto const& recipe = project.recipe;
  auto digest = toolchain.identity();
  digest.add(project.repository.common_folder().string()).add(project.folder.string());
  digest.add(recipe.command).add(std::to_string(recipe.layouts.value_or(0)));
  for (auto const* const words : {&recipe.cmake, &recipe.targets}) digest.add(join(*words, "\n"));
  for (auto const& name : project.named_executables) digest.add(name);
  return digest.add(project.harnesses);
}

std::string tree_key(Digest digest, Project const& project, Snapshot const& snapshot) {
  digest.add(join(project.recipe.outputs, "\n")).add(project.has_own_build ? "own" : "");
  digest.add(project.current_folder.string());
  for (auto const& source : project.sources) digest.add(source.string());
  for (auto const& [path, entry] : snapshot.files) digest.add(path).add(entry);
  return digest.hex();
}

std::string name_of_revision(Revision const& revision) {
  if (revision.uncommitted) return "the working tree";
  return short_commit(revision.commit) + " " + in_quotes(revision.subject);
}

std::string advice_on_failure(Project const& project, Snapshot const& snapshot) {
  std::string advice;
  if (!snapshot.empty_submodules.empty()) {
    advice += "\nThe submodule " + snapshot.empty_submodules.front() +
              " is empty; if the build needs it, run `git submodule update --init --recursive`";
  }
  if (project.has_own_build && project.recipe.command.empty() && project.recipe.targets.empty())
    advice += "\nIn benchdock.yaml, `build` can add CMake options or name the targets";
  return advice;
}

}  // namespace

BuildCache& Builder::cache() { return cache_ ? *cache_ : cache_.emplace(events_); }

Descriptor Builder::hold_off_builds() const {
  return cache_ ? cache_->lock_for_measuring() : Descriptor();
}

Path Builder::build_source(Path const& source, CompilerChoice const& compiler) {
  if (loader_of(source) != nullptr) return source;
  auto const subject = join({source, compiler.compiler, compiler.flags}, " ");
  if (auto const pinned = builds_.find(subject)) return *pinned;
  try {
    auto plugin = make_plugin(source, compiler);
    builds_.add(subject, plugin);
    return plugin;
  } catch (BuildFailed const& failure) {
    builds_.add(subject, failure.log);
    throw;
  }
}

Path Builder::make_plugin(Path const& source, CompilerChoice const& compiler) {
  Toolchain const toolchain(compiler);
  auto const name = source.stem() += ".so";
  // Without a key the source is compiled all the same, which tells what is wrong with it.
  auto const key = source_key(source, toolchain);
  if (auto const found = key ? cache().find(*key) : std::nullopt) return *found / name;
  auto const lock = cache().lock_for_building();
  if (auto const found = key ? cache().find(*key) : std::nullopt) return *found / name;

  auto const shown = proximate(source).string();
  events_.on_notice("compiling " + shown);
  auto const folder = cache().begin(key.value_or(Digest().add(source.string()).hex()));
  BuildLog log(folder / "build.log", shown, events_);
  compile_plugin(source, folder / name, toolchain, default_layouts, log);
  if (source_key(source, toolchain) != key)
    throw InputError(shown + " has changed while it was compiled; run again");
  cache().complete(folder, source);
  return folder / name;
}

Snapshot Builder::snapshot_of(Project const& project, Revision& revision) {
  if (!snapshots_) snapshots_.emplace(project.repository, cache().root().parent_path());
  bool const is_working_tree = revision.uncommitted;
  auto snapshot =
      is_working_tree ? snapshots_->of_working_tree() : snapshots_->of_commit(revision.commit);
  if (is_working_tree && !revision.commit.empty())
    revision.uncommitted = snapshot.files != snapshots_->of_commit(revision.commit).files;
  for (auto const& path : project.recipe.overlay)
    snapshots_->overlay(snapshot, project.from_top(path));
  for (auto const& source : project.sources) {
    if (is_working_tree && !snapshot.files.contains(source))
      throw InputError("git ignores " + source.string() +
                       ", so no revision has it; list it under `overlay`");
  }
  return snapshot;
}

/// Returns whether the user's files define a plugin, and those in the workspace do not.
bool Builder::predates_benchmarks(Workspace const& workspace) const {
  std::vector<std::string> const marks{"BENCHDOCK_PLUGIN", "benchdock_add_plugin",
                                       "benchdock_plugin_entry"};
  return !snapshots_->contains(workspace.source(), workspace.index(), marks) &&
         snapshots_->working_tree_contains(marks);
}

BuiltTree Builder::build_revision(Project const& project, Revision& revision,
                                  CompilerChoice const& compiler, bool may_be_too_old) {
  auto const subject = join({revision.label, compiler.compiler, compiler.flags}, " ");
  if (auto const pinned = builds_.find(subject))
    return exists(*pinned / "source") ? read_built_tree(*pinned) : BuiltTree{*pinned};
  auto tree = make_tree(project, revision, compiler, may_be_too_old);
  builds_.add(subject, tree.folder);
  return tree;
}

BuiltTree Builder::make_tree(Project const& project, Revision& revision,
                             CompilerChoice const& compiler, bool may_be_too_old) {
  Toolchain const toolchain(compiler);
  auto const snapshot = snapshot_of(project, revision);
  require_no_path_into(project, snapshot, compiler.flags);
  auto const digest = workspace_digest(project, toolchain);
  auto const key = tree_key(digest, project, snapshot);
  if (auto const found = cache().find(key)) return read_built_tree(*found);
  auto const lock = cache().lock_for_building();
  if (auto const found = cache().find(key)) return read_built_tree(*found);

  auto const chosen = std::string(trim(compiler.compiler + " " + compiler.flags));
  auto const subject = name_of_revision(revision) + (chosen.empty() ? "" : " with " + chosen);
  auto const place =
      (project.repository.top() / project.folder / "").lexically_normal().parent_path().string();
  events_.on_notice("building " + subject);
  auto const known = cache().find(digest.hex());
  Workspace const workspace{known ? *known : cache().begin(digest.hex())};
  auto const record_workspace = [&] {
    cache().complete(workspace.folder, place + ": its build folder");
  };
  if (!known) record_workspace();
  switch_workspace(workspace, snapshot, *snapshots_,
                   project.has_own_build && project.recipe.command.empty());

  auto const folder = cache().begin(key);
  BuildLog log(folder / "build.log", subject, events_);
  BuiltTree tree;
  try {
    tree = build_project(project, workspace, snapshot, toolchain, log);
  } catch (BuildFailed const& failure) {
    record_workspace();
    if (!may_be_too_old || !predates_benchmarks(workspace))
      throw BuildFailed(failure.what() + advice_on_failure(project, snapshot), failure.log);
    events_.on_notice(subject +
                      " did not build, but is older than the first benchmark; the log is " +
                      failure.log.string());
    return {folder, workspace.folder};
  }
  tree.folder = folder;
  save_built_tree(tree, workspace, snapshot);
  create_directories(folder / "source" / project.folder);
  record_workspace();
  cache().complete(folder, place + ": " + subject);
  return tree;
}

}  // namespace benchdock::host
