// The search starts from the current folder, so a command works anywhere in a project.
#include "builds/making/project.hpp"

#include <algorithm>
#include <cstring>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the nearest folder, from the current one up to `top`, that passes the test.
template <class Test>
std::optional<Path> nearest_folder(Path const& top, Test const& test) {
  for (auto folder = std::filesystem::current_path();; folder = folder.parent_path()) {
    if (test(folder)) return folder;
    if (folder == top || !folder.has_relative_path()) return std::nullopt;
  }
}

bool is_cmake_project(Path const& folder) {
  auto const text = lower(read_if_present(folder / "CMakeLists.txt"));
  return std::ranges::any_of(split(text, '\n'), [](std::string const& line) {
    auto const call = trim(line);
    return call.starts_with("project") &&
           trim(call.substr(std::strlen("project"))).starts_with('(');
  });
}

Path source_folder_of(Recipe const& recipe, Path const& top) {
  if (recipe.source) {
    if (is_inside(*recipe.source, top)) return weakly_canonical(*recipe.source);
    throw InputError("build: the source folder " + recipe.source->string() +
                     " is outside the repository " + top.string());
  }
  // A manifest in a folder such as ci/ describes the project around it.
  auto const beside_manifest = nearest_folder(
      top, [&](Path const& folder) { return is_same_file(folder, recipe.manifest_folder); });
  if (!recipe.command.empty()) return beside_manifest.value_or(top);
  if (beside_manifest && is_cmake_project(*beside_manifest)) return *beside_manifest;
  if (auto const found = nearest_folder(top, is_cmake_project)) return *found;
  throw InputError(
      "there is no CMake project here or in a folder above; say how to build this one in "
      "benchdock.yaml, as in `build: {command: make}`, or name a plugin's source in this "
      "repository with --plugin");
}

}  // namespace

std::string Project::from_top(std::string const& path) const {
  auto const whole = (folder / path / "").lexically_normal().parent_path();
  if (whole.empty() || *whole.begin() == "..")
    throw InputError("build: " + in_quotes(path) +
                     " is not a file or folder within the repository");
  return whole;
}

std::optional<Path> find_default_manifest() {
  auto const repository = Repository::around(".");
  auto const folder =
      nearest_folder(repository ? repository->top() : std::filesystem::current_path(),
                     [](Path const& place) { return exists(place / "benchdock.yaml"); });
  return folder ? std::optional(proximate(*folder) / "benchdock.yaml") : std::nullopt;
}

Project find_project(Repository repository, std::optional<Recipe> const& recipe,
                     std::vector<PluginSource> const& sources, bool may_need_no_build) {
  auto const top = repository.top();
  Project project{.repository = std::move(repository), .recipe = recipe.value_or(Recipe{})};
  for (auto source : sources) {
    if (!is_inside(source.file, top)) continue;
    source.file = relative(source.file, top);
    source.folder = resolve_path("", source.folder);
    if (is_inside(source.folder, top)) source.folder = relative(source.folder, top);
    project.sources.push_back(std::move(source));
  }
  auto const& given = project.recipe;
  project.has_own_build = project.sources.empty() || !given.command.empty() ||
                          !given.cmake.empty() || !given.targets.empty() || !given.outputs.empty();
  if (may_need_no_build && !recipe && !nearest_folder(top, is_cmake_project))
    project.has_own_build = false;
  auto const folder = project.has_own_build || given.source   ? source_folder_of(given, top)
                      : is_inside(given.manifest_folder, top) ? given.manifest_folder
                                                              : std::filesystem::current_path();
  project.folder = relative(folder, top);
  return project;
}

}  // namespace benchdock::host
