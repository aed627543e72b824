// Reads a manifest and the manifests that it includes, and checks their keys.
#include "planning/manifest/manifest.hpp"

#include <algorithm>

#include "model/plugin_file.hpp"
#include "planning/manifest/build_sections.hpp"
#include "planning/manifest/entry_sections.hpp"
#include "planning/manifest/finding.hpp"
#include "planning/manifest/gate_sections.hpp"
#include "planning/manifest/metric_sections.hpp"
#include "planning/manifest/plugin_sections.hpp"
#include "planning/manifest/prescan.hpp"
#include "planning/manifest/program_sections.hpp"
#include "planning/manifest/yaml.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey manifest_table[] = {
    {"benchmarks", "the cases to run: each is a glob, or a map with `case`"},
    {"settings", "settings for every entry"},
    {"metrics", "the metrics besides time that get a verdict, each with its threshold"},
    {"gate", "rules for how instances are judged, and for their former names; later ones win"},
    {"plugins",
     "further plugins or their sources: each is a name, a path from this file, or a map with "
     "`source`"},
    {"programs",
     "executables that have benchmarks of their own: each is a path, or a map with `path`"},
    {"commands", "plain commands to time: each is a command, or a map with `command`"},
    {"rank", "separate cases to rank against the first; or several such lists; or true for all"},
    {"include",
     "manifests whose plugins, settings and benchmarks come first: each is a path from this file, "
     "or PLUGIN:NAME"},
    {"build", "how to build a revision of the project"},
    {"sides", "named sides for compare, each with its own compiler, flags or variables"},
    {"slurm", "what --slurm asks of sbatch"},
    {"version", "the manifest format: 1"},
};

/// A top-level key such as x-sizes is a home for anchors, and means nothing else.
Node without_extensions(Node root) {
  std::erase_if(root.fields,
                [](Field const& field) { return lower(field.key->text).starts_with("x-"); });
  return root;
}

/// A suite's manifest may name its plugin where it lay in the checkout, as ./build/codecs.so. The
/// plugin that the manifest was found through takes that place.
void use_own_plugin(FoundManifest const& found, Manifest& manifest) {
  if (!found.plugin) return;
  auto const& [word, name, file] = *found.plugin;
  bool is_listed = false;
  std::erase_if(manifest.plugins, [&](PluginEntry const& entry) {
    auto const path = resolve_path(entry.path->text, entry.path->location.source->folder);
    bool const is_own = is_same_file(path, file);
    is_listed = is_listed || is_own;
    return !is_own && (path.stem() == name || path.stem() == file.stem());
  });
  // An entry finds a plugin of the search path by itself, and only if it is selected.
  if (!is_listed && (!is_plain_name(word) || manifest.entries.empty()))
    manifest.plugins.insert(manifest.plugins.begin(), {flag_value(word, word)});
}

class ManifestReader {
 public:
  ManifestReader(Diagnostics& diagnostics, ManifestContext context)
      : diagnostics_(diagnostics), context_(std::move(context)) {}

  Manifest parse(std::string_view bytes, Path const& path) {
    open_.push_back(path);
    Manifest manifest;
    diagnostics_.attempt([&] {
      auto const root = parse_yaml(bytes, path, resolve_path("", path.parent_path()), diagnostics_);
      if (root->kind != Node::Kind::missing) {
        manifest = read_root(*root);
      } else if (open_.size() == 1) {
        throw Diagnostic(root->location, "the manifest is empty; expected `benchmarks`");
      }
    });
    open_.pop_back();
    manifest.folder = resolve_path("", path.parent_path());
    return manifest;
  }

 private:
  Manifest read_root(Node const& root) {
    Keys const keys(without_extensions(root), "a manifest", names_of(manifest_table), diagnostics_);
    if (auto const version = keys["version"]; version && read_integer(*version) != 1) {
      throw Diagnostic(version->location, "this benchdock reads manifests of version 1 only");
    }
    Manifest manifest;
    for_each(keys["include"], [&](NodePtr const& item) { append(manifest, include(*item)); });
    for_each(keys["plugins"], [&](NodePtr const& item) {
      manifest.plugins.push_back(read_plugin_entry(item, diagnostics_));
    });
    for_each(keys["benchmarks"], [&](NodePtr const& item) {
      manifest.entries.push_back(read_entry(item, diagnostics_));
    });

    for_each(keys["programs"], [&](NodePtr const& item) {
      manifest.programs.push_back(read_program_entry(item, diagnostics_));
    });
    for_each(keys["commands"], [&](NodePtr const& item) {
      manifest.commands.push_back(read_command_entry(item, diagnostics_));
    });
    for_each(keys["gate"], [&](NodePtr const& item) {
      manifest.gate.push_back(read_gate_rule(*item, diagnostics_));
    });
    keys.read("slurm", [&](NodePtr const& value) {
      manifest.slurm = layered_slurm(manifest.slurm, read_slurm_options(*value, diagnostics_));
    });

    Manifest sections;
    keys.read("build", [&](auto const& v) { sections.build = read_recipe(*v, diagnostics_); });
    keys.read("sides", [&](auto const& v) { sections.sides = read_named_sides(*v, diagnostics_); });
    keys.read("rank", [&](auto const& v) { sections.rankings = read_rankings(v); });
    append(manifest, std::move(sections));

    Overrides own;
    keys.read("settings", [&](NodePtr const& value) { own = read_settings(*value, diagnostics_); });
    keys.read("metrics", [&](NodePtr const& value) { add_metric_rules(value, own); });
    for (auto& entry : manifest.entries) {
      entry.inherited = layered(layered(manifest.settings, entry.inherited), own);
    }
    manifest.settings = layered(manifest.settings, own);
    return manifest;
  }

  template <class Reader>
  void for_each(NodePtr const& list, Reader const& reader) {
    if (!list) return;
    for (auto const& item : items_of(list)) diagnostics_.attempt([&] { reader(item); });
  }

  Manifest include(Node const& item) {
    auto const& text = text_of(item, "a manifest's path");
    FoundManifest found{resolve_path(text, item.location.source->folder)};
    if (!is_file(found.path) && is_in_suite(text)) {
      try {
        found = find_in_suite(text, context_.request, item.location.source->folder);
      } catch (InputError const& missing) {
        throw Diagnostic(item.location, missing.what());
      }
    }
    auto const& whole = found.path;
    std::error_code error;
    for (auto const& open : open_) {
      if (!equivalent(open, whole, error)) continue;
      std::vector<std::string> const chain(open_.begin() + (&open - open_.data()), open_.end());
      throw Diagnostic(item.location, "an include cycle: " + join(chain, " -> ") + " -> " + text);
    }
    if (open_.size() >= max_levels) throw too_deep(item.location);

    // A file that is included a second time contributes its settings again, but not its entries.
    auto const identity = weakly_canonical(whole, error);
    if (auto const seen = seen_.find(identity); seen != seen_.end())
      return {.settings = seen->second};
    std::string bytes;
    try {
      bytes = context_.source(whole);
    } catch (InputError const& unreadable) {
      throw Diagnostic(item.location, unreadable.what());
    }
    auto manifest = parse(
        bytes, text.starts_with('~') || found.plugin ? whole : open_.back().parent_path() / text);
    use_own_plugin(found, manifest);
    seen_[identity] = manifest.settings;
    return manifest;
  }

  Diagnostics& diagnostics_;
  ManifestContext context_;
  std::vector<Path> open_;
  std::map<Path, Overrides> seen_;
};

}  // namespace

std::span<ManifestKey const> manifest_keys() { return manifest_table; }

NodePtr Entry::min_speedup() const {
  auto const found =
      std::ranges::find_if(expect, [](auto& item) { return item.min_speedup != nullptr; });
  return found != expect.end() ? found->min_speedup : nullptr;
}

std::string manifest_on_disk(Path const& path) { return read_file(path, max_manifest_bytes); }

Manifest read_manifest(std::string const& word, Diagnostics& diagnostics,
                       ManifestContext const& context) {
  auto const found = find_manifest(word, context.request);
  auto manifest =
      ManifestReader(diagnostics, context).parse(context.source(found.path), found.path);
  use_own_plugin(found, manifest);
  return manifest;
}

void append(Manifest& manifest, Manifest more) {
  manifest.folder = more.folder;
  std::ranges::move(more.plugins, std::back_inserter(manifest.plugins));
  std::ranges::move(more.entries, std::back_inserter(manifest.entries));
  std::ranges::move(more.programs, std::back_inserter(manifest.programs));
  std::ranges::move(more.commands, std::back_inserter(manifest.commands));
  std::ranges::move(more.rankings, std::back_inserter(manifest.rankings));
  std::ranges::move(more.gate, std::back_inserter(manifest.gate));
  manifest.settings = layered(manifest.settings, more.settings);
  manifest.slurm = layered_slurm(manifest.slurm, more.slurm);
  if (more.build) manifest.build = std::move(more.build);
  for (auto& side : more.sides) {
    std::erase_if(manifest.sides, [&](NamedSide const& old) { return old.name == side.name; });
    manifest.sides.push_back(std::move(side));
  }
}

}  // namespace benchdock::host
