// A revision may lack some of what the recipe names. That is left for the caller to judge, who sees
// all the sides.
#include "builds/making/project_build.hpp"

#include "builds/making/cmake_build.hpp"
#include "builds/making/source_plugin.hpp"
#include "builds/side_files.hpp"
#include "model/layouts.hpp"
#include "model/plugin_file.hpp"
#include "support/elf.hpp"
#include "support/loaders.hpp"

namespace benchdock::host {
namespace {

/// Returns the files that the project's own build made, which may be plugins or programs.
std::vector<Path> run_own_build(Project const& project, Workspace const& workspace,
                                Snapshot const& snapshot, Environment variables, BuildLog& log,
                                BuiltTree& tree) {
  auto const source = (workspace.source() / project.folder).lexically_normal();
  auto const& recipe = project.recipe;
  if (!exists(recipe.command.empty() ? source / "CMakeLists.txt" : source)) return {};
  // The cache may lie within a repository, which `git describe` in the build must not find.
  variables["GIT_CEILING_DIRECTORIES"] = workspace.folder;
  variables["BENCHDOCK_BUILD_DIR"] = workspace.build();
  if (recipe.command.empty()) {
    auto outcome = build_with_cmake(source, workspace.build(), recipe, variables, log);
    tree.missing = std::move(outcome.missing_targets);
    tree.hints = std::move(outcome.hints);
    return outcome.files;
  }
  log.run({"sh", "-ec", recipe.command}, source, variables);
  auto files = made_files(workspace, snapshot);
  std::erase_if(files, [](Path const& file) {
    return is_symlink(file) || (!is_shared_object_name(file) && !is_executable(file));
  });
  return files;
}

/// Looks for each of the recipe's outputs in the build folder, and then in the source folder.
std::vector<Path> named_outputs(Project const& project, Workspace const& workspace,
                                BuiltTree& tree) {
  std::vector<Path> files;
  for (auto const& output : project.recipe.outputs) {
    auto file = workspace.build() / output;
    if (!exists(file)) file = workspace.source() / project.from_top(output);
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

}  // namespace

BuiltTree build_project(Project const& project, Workspace const& workspace,
                        Snapshot const& snapshot, Toolchain const& toolchain, BuildLog& log) {
  auto const layouts = project.recipe.layouts.value_or(default_layouts);
  BuiltTree tree;
  std::vector<Path> files;
  auto const compiled = workspace.build() / ".sources";
  remove_all(compiled);
  if (project.has_own_build) {
    files = run_own_build(
        project, workspace, snapshot,
        toolchain.write_wrappers(workspace.wrappers(), layouts, project.named_executables), log,
        tree);
    if (!project.recipe.outputs.empty()) files = named_outputs(project, workspace, tree);
    std::erase_if(files, [&](Path const& file) { return !is_inside(file, workspace.folder); });
    for (auto const& file : files) {
      if (is_executable(file) &&
          (project.named_executables.contains(file.filename()) || project.has_benchmarks(file)))
        tree.executables.push_back(file.lexically_relative(workspace.folder));
    }
    std::erase_if(files, [](Path const& file) { return !is_plugin_file(file); });
    if (!files.empty() || !tree.executables.empty())
      toolchain.require_wrappers_used(workspace.wrappers());
  }
  for (auto const& path : project.sources) {
    if (!snapshot.files.contains(path)) continue;
    if (loader_of(path) != nullptr) {
      files.push_back(workspace.source() / path);
      continue;
    }
    auto const& plugin = files.emplace_back(compiled / path / (path.stem() += ".so"));
    create_directories(plugin.parent_path());
    create_directories(workspace.source() / project.current_folder);
    compile_plugin(workspace.source() / path, plugin, toolchain, layouts, log,
                   workspace.source() / project.current_folder);
  }
  for (auto const& file : files) tree.plugins.push_back(file.lexically_relative(workspace.folder));
  return tree;
}

}  // namespace benchdock::host
