// A suite's manifests are known from its files alone.
#include "planning/manifest/finding.hpp"

#include "planning/catalog/search.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/suite.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the manifest of that name, which may have its file's ending.
Path manifest_named(std::string const& name, std::map<std::string, Path> const& manifests,
                    std::string const& complaint) {
  std::vector<std::string> names;
  for (auto const& [known, path] : manifests) {
    if (name == known || name == path.filename()) return path;
    names.push_back(known);
  }
  throw InputError(complaint + suggest(name, names));
}

FoundManifest::Plugin find_owner(std::string const& word, SelectionRequest const& request,
                                 Path const& folder) {
  if (!is_plain_name(word)) {
    auto const file = resolve_path(word, folder);
    if (!is_file(file)) throw InputError("there is no plugin " + in_quotes(word));
    return {file, inspect_plugin(file).name, file};
  }
  for (auto const& given : request.plugins) {
    auto const path = resolve_path(given);
    // A source's plugin has no name until it is compiled.
    if (is_source_name(path) && path.stem() == word) return {path, word, path};
    for (auto const& file : libraries_at(path)) {
      if (file.name == word) return {file.path, word, file.path};
    }
  }
  auto const file = find_plugin({.folders = plugin_search_path(request.plugin_path)}, word);
  if (file.path.empty()) throw InputError(file.fault);
  return {word, word, file.path};
}

}  // namespace

bool is_in_suite(std::string const& word) {
  auto const colon = word.rfind(':');
  if (colon == std::string::npos || word.find('/', colon) != std::string::npos) return false;
  auto const owner = word.substr(0, colon);
  return is_plain_name(owner) || Path(owner).has_extension();
}

FoundManifest find_in_suite(std::string const& word, SelectionRequest const& request,
                            Path const& folder) {
  auto const colon = word.rfind(':');
  auto const name = word.substr(colon + 1);
  auto owner = find_owner(word.substr(0, colon), request, folder);
  auto const manifests = suite_of(owner.file).manifests();
  auto const lacks = "the plugin " + owner.file.string() + " has no manifest";
  if (manifests.empty())
    throw InputError(lacks + "s; benchdock_add_plugin gives it those under MANIFESTS");
  return {manifest_named(name, manifests, lacks + " " + in_quotes(name)), std::move(owner)};
}

std::map<std::string, Path> bundled_manifests() {
  return manifests_in(install_prefix() / "share/benchdock/manifests");
}

FoundManifest find_manifest(std::string const& word, SelectionRequest const& request) {
  auto const path = word.starts_with('~') ? resolve_path(word) : Path(word);
  std::error_code error;
  if (path.extension() == ".so")
    throw InputError(word + " is a plugin, not a manifest; use --plugin " + word);
  if (exists(path, error) && !is_directory(path, error)) return {path};
  if (is_in_suite(word)) return find_in_suite(word, request);

  auto const bundled = bundled_manifests();
  auto const missing = "there is no manifest " + in_quotes(word);
  if (path.has_parent_path() || !bundled.contains(path.stem())) {
    // Reading it will say what is wrong.
    if (path.has_extension() || exists(path, error)) return {path};
    if (path.has_parent_path())
      throw InputError(missing + "; to select cases, use --filter " + shell_word(word));
  }
  return {manifest_named(word, bundled, missing)};
}

}  // namespace benchdock::host
