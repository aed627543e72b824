// Flags are split as a shell would split them, but no shell ever sees them.
#include "planning/manifest/plugin_sections.hpp"

#include "model/plugin_file.hpp"
#include "planning/manifest/configurations.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/text.hpp"
#include "support/words.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey source_table[] = {
    {"source", "a file in C, C++ or CUDA, by a path from this file"},
    {"flags", "further flags for the compiler; their paths start from this file"},
    {"libraries", "the libraries to link: each is a name such as z, or a path from this file"},
    {"defines",
     "macros for the source; if any has a list of values, each combination is a candidate"},
    {"where", "an expression, or a list of them, that a combination of the defines must meet"},
};

std::vector<std::string> read_split_words(NodePtr const& list, std::string_view expected) {
  std::vector<std::string> words;
  for (auto const& item : items_of(list)) {
    try {
      std::ranges::move(split_words(word_of(*item, expected)), std::back_inserter(words));
    } catch (InputError const& error) {
      throw Diagnostic(item->location, error.what());
    }
  }
  return words;
}

}  // namespace

std::span<ManifestKey const> source_keys() { return source_table; }

PluginEntry read_plugin_entry(NodePtr const& item, Diagnostics& diagnostics) {
  if (item->kind != Node::Kind::map) {
    word_of(*item, "a plugin's name or path");
    return {item};
  }
  Keys const keys(*item, "a plugin", names_of(source_table), diagnostics);
  PluginEntry entry{keys["source"]};
  if (!entry.path) throw Diagnostic(item->location, "this plugin has no \"source\"");
  if (!is_source_name(word_of(*entry.path, "a source's path")))
    throw Diagnostic(entry.path->location, "expected a source in C, C++ or CUDA, found " +
                                               in_quotes(entry.path->text) +
                                               "; name any other plugin without `source`");
  auto& options = entry.options;
  keys.read("flags", [&](auto const& v) { options.flags = read_split_words(v, "flags"); });
  keys.read("libraries",
            [&](auto const& v) { options.libraries = read_split_words(v, "a library"); });
  if (keys["where"] && !keys["defines"])
    throw Diagnostic(keys["where"]->location,
                     "`where` chooses among `defines`, and there are none");
  keys.read("defines",
            [&](auto const& v) { read_configurations(*v, keys["where"], entry, diagnostics); });
  if (options != PluginSource{} || !entry.configurations.empty())
    options.folder = item->location.source->folder;
  return entry;
}

}  // namespace benchdock::host
