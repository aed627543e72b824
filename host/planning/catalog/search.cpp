// Searches folders for plugins, reading each folder only when it is needed.
#include "planning/catalog/search.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Path installed_plugins() { return install_prefix() / "lib/benchdock/plugins"; }

}  // namespace

std::vector<PluginFile> libraries_at(Path const& folder) {
  if (is_file(folder)) return {inspect_plugin(folder)};
  std::set<Path> paths;
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    if (is_shared_object_name(entry.path()) || declaration_in(entry.path()))
      paths.insert(entry.path());
  }
  std::vector<PluginFile> files;
  files.reserve(paths.size());
  for (auto const& path : paths) files.push_back(inspect_plugin(path));
  // If a folder has two copies of a plugin, the file that is named after the plugin wins.
  std::ranges::stable_partition(files,
                                [](auto const& file) { return file.path.stem() == file.name; });
  return files;
}

std::vector<std::string> plugin_search_path(std::vector<std::string> const& from_flags) {
  std::vector<std::string> folders;
  for (auto const& text : from_flags) {
    if (std::error_code error; text.empty() || !is_directory(resolve_path(text), error)) {
      throw InputError("--plugin-path: " + in_quotes(text) + " is not a folder");
    }
    folders.push_back(resolve_path(text));
  }
  char const* const variable = std::getenv("BENCHDOCK_PLUGIN_PATH");
  for (auto const& text : split(variable != nullptr ? variable : "", ':')) {
    // Unlike in PATH, an empty item does not mean the current folder.
    if (!text.empty()) folders.push_back(resolve_path(text));
  }
  folders.push_back(installed_plugins());
  return folders;
}

PluginFile find_plugin(PluginSources const& sources, std::string const& name) {
  for (auto const* const files : {&sources.files, &sources.spare_files}) {
    if (auto const* const path = find_named(*files, name)) return inspect_plugin(*path);
  }
  PluginIndex index(sources.folders);
  if (auto const* const file = index.find(name)) return *file;
  // Adding the known plugins lets the error message suggest their names too.
  for (auto const& [known, path] : sources.files) index.add({path, known});
  return {.fault = index.not_found(name)};
}

PluginIndex::PluginIndex(std::vector<std::string> folders)
    : folders_(std::move(folders)),
      has_packages_to_ask_for_(!folders_.empty() && folders_.back() == installed_plugins()) {}

PluginFile const& PluginIndex::add(PluginFile const& file) {
  return added_.try_emplace(file.name, file).first->second;
}

PluginFile const* PluginIndex::find(std::string const& name) {
  if (added_.contains(name)) return &added_.at(name);
  while (!found_.contains(name) && read_next_folder()) {
  }
  if (found_.contains(name)) return &found_.at(name);
  return nameless_.contains(name) ? &nameless_.at(name) : nullptr;
}

std::vector<std::string> PluginIndex::all_names() {
  while (read_next_folder()) {
  }
  std::set<std::string> names;
  for (auto const& [name, file] : added_) names.insert(name);
  for (auto const& [name, file] : found_) names.insert(name);
  return {names.begin(), names.end()};
}

std::string PluginIndex::not_found(std::string const& name) {
  return "there is no plugin " + in_quotes(name) + " in " + join(folders_, ", ") +
         suggest(name, all_names());
}

bool PluginIndex::read_next_folder() {
  // Asking for packages starts an interpreter, so it waits until all else has been searched.
  if (folders_read_ == folders_.size() && std::exchange(has_packages_to_ask_for_, false))
    std::ranges::copy(plugins_of_packages(), std::back_inserter(folders_));
  if (folders_read_ == folders_.size()) return false;
  for (auto const& file : libraries_at(folders_[folders_read_++])) {
    if (file.name.empty()) {
      nameless_.try_emplace(file.path.stem(), file);
    } else {
      found_.try_emplace(file.name, file);
    }
  }
  return true;
}

}  // namespace benchdock::host
