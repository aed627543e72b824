// A revision may lack some of what the recipe names. That is left for the caller to judge, who sees
// all the sides.
#include "builds/making/project_build.hpp"

#include "builds/binaries.hpp"
#include "builds/git/checkout.hpp"
#include "builds/making/cmake_build.hpp"
#include "builds/making/source_plugin.hpp"
#include "model/plugin_file.hpp"
#include "support/elf.hpp"
#include "support/loaders.hpp"

namespace benchdock::host {
namespace {

/// Returns the files in the source and build folders that are not part of the snapshot.
std::vector<Path> made_files(BuildFolder const& folder, Snapshot const& snapshot) {
  std::vector<Path> files;
  for (auto const& top : {folder.build(), folder.source()}) {
    for (auto const& entry : std::filesystem::recursive_directory_iterator(top)) {
      if (!is_directory(entry.symlink_status()) &&
          !snapshot.files.contains(entry.path().lexically_relative(folder.source())))
        files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

/// Returns the files that the project's own build made, which may be plugins or programs.
std::vector<Path> run_own_build(Project const& project, Snapshot const& snapshot,
                                BuildSite const& site, BuiltTree& tree) {
  auto const source = (site.folder.source() / project.folder).lexically_normal();
  auto const& recipe = project.recipe;
  if (!exists(recipe.command.empty() ? source / "CMakeLists.txt" : source)) return {};
  auto variables = site.variables;
  variables["CC"] = site.toolchain.wrapper_name(Language::c);
  variables["CXX"] = site.toolchain.wrapper_name(Language::cpp);
  variables["BENCHDOCK_BUILD_DIR"] = site.folder.build();
  // The cache may lie within a repository, which git must not find from the build folder.
  variables["GIT_CEILING_DIRECTORIES"] = site.folder.path;
  if (recipe.command.empty()) {
    auto outcome = build_with_cmake(source, site.folder.build(), recipe, variables, site.log);
    tree.missing = std::move(outcome.missing_targets);
    tree.hints = std::move(outcome.hints);
    return outcome.files;
  }
  site.log.run({"sh", "-ec", recipe.command}, source, variables);
  auto files = made_files(site.folder, snapshot);
  std::erase_if(files, [](Path const& file) {
    return is_symlink(file) || (!is_shared_object_name(file) && !is_executable(file));
  });
  return files;
}

/// Looks for each of the recipe's outputs in the build folder, and then in the source folder.
std::vector<Path> named_outputs(Project const& project, BuildFolder const& folder,
                                BuiltTree& tree) {
  std::vector<Path> files;
  for (auto const& output : project.recipe.outputs) {
    auto file = folder.build() / output;
    if (!exists(file)) file = folder.source() / project.from_top(output);
    if (!exists(file)) {
      tree.missing.push_back(output);
    } else if (is_plugin_file(file) || is_executable(file)) {
      files.push_back(canonical(file));
    } else {
      throw InputError("build: the output " + output +
                       " is no executable, and no plugin; `benchdock validate` tells why");
    }
  }
  return files;
}

/// Throws InputError if the side has a compiler or flags of its own, and some code was compiled
/// without them.
void require_choice_honoured(BuildSite const& site) {
  auto const& other = site.log.sightings().unwrapped_compiler;
  if (site.toolchain.choice() == CompilerChoice{} ||
      (other.empty() && was_wrapper_used(site.folder.path)))
    return;
  throw InputError("the build names " + (other.empty() ? "its compiler" : other) +
                   " by a path of its own, so a side's `compiler` and `flags` have no effect; let "
                   "it use CC and CXX");
}

void add_own_build(Project const& project, Snapshot const& snapshot, BuildSite const& site,
                   BuiltTree& tree) {
  auto files = run_own_build(project, snapshot, site, tree);
  if (!project.recipe.outputs.empty()) files = named_outputs(project, site.folder, tree);
  for (auto const& file : files) {
    if (!is_inside(file, site.folder.path)) continue;
    if (is_plugin_file(file)) tree.plugins.push_back(file);
    if (is_executable(file) &&
        (project.named_executables.contains(file.filename()) || project.has_benchmarks(file)))
      tree.executables.push_back(file);
  }
  if (!tree.plugins.empty() || !tree.executables.empty()) require_choice_honoured(site);
  for (auto const& file : made_files(site.folder, snapshot)) {
    if (is_shared_object_name(file) && is_compiled(file) && !is_plugin_file(file))
      tree.libraries.push_back(file);
  }
}

}  // namespace

BuiltTree build_project(Project const& project, Snapshot const& snapshot, BuildSite const& site) {
  auto const source = site.folder.source();
  check_out(snapshot, source);
  BuiltTree tree{.source_digest = snapshot.digest()};
  if (project.has_own_build) add_own_build(project, snapshot, site, tree);
  for (auto plugin : project.sources) {
    auto const path = plugin.file;
    if (!snapshot.files.contains(path)) continue;
    if (loader_of(path) != nullptr) {
      tree.plugins.push_back(source / path);
      continue;
    }
    plugin.file = source / path;
    create_directories(plugin.folder = source / plugin.folder);
    tree.plugins.push_back(site.folder.build() / ".sources" / path / (path.stem() += ".so"));
    compile_plugin(plugin, tree.plugins.back(), site);
  }
  create_directories(source / project.folder);
  return tree;
}

}  // namespace benchdock::host
