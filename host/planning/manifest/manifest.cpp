// Reads a manifest and the manifests that it includes, and checks their keys.
#include "planning/manifest/manifest.hpp"

#include <algorithm>
#include <cmath>

#include "model/metric_table.hpp"
#include "planning/manifest/build_sections.hpp"
#include "planning/manifest/gate_sections.hpp"
#include "planning/manifest/metric_sections.hpp"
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
    {"plugins", "further plugins or their sources, by name or by a path from this file"},
    {"programs",
     "executables that have benchmarks of their own: each is a path, or a map with `path`"},
    {"commands", "plain commands to time: each is a command, or a map with `command`"},
    {"rank", "separate cases to rank against the first; or several such lists; or true for all"},
    {"include", "manifests whose plugins, settings and benchmarks come first"},
    {"build", "how to build a revision of the project"},
    {"sides", "named sides for compare, each with its own compiler, flags or variables"},
    {"slurm", "what --slurm asks of sbatch"},
    {"version", "the manifest format: 1"},
};

constexpr ManifestKey entry_table[] = {
    {"case", "a glob of plugin names, case names or ids"},
    {"params", "values for parameters, run in every combination: one, a list, or a range"},
    {"points", "sets of values that move together"},
    {"exclude", "combinations to leave out"},
    {"baseline", "the variant to rank against, or best; a map if several parameters are ranked"},
    {"compare", "the parameters to rank along, in place of the case's variants"},
    {"tradeoff", "the metrics by which to find the variants that no other beats"},
    {"metrics", "the metrics besides time that get a verdict in this entry"},
    {"expect", "what must hold, or the exit code is 3; a metric takes a map with min or max"},
    {"settings", "settings for this entry"},
};

constexpr ManifestKey expect_table[] = {
    {"min_speedup", "how many times as fast as the baseline each other variant must be"},
    {"max_time", "the longest that an iteration may take"},
};

NodePtr checked_text(NodePtr const& node, std::string_view expected) {
  if (text_of(*node, expected).empty()) {
    throw Diagnostic(node->location, "expected " + std::string(expected) + ", found nothing");
  }
  return node;
}

std::vector<NodePtr> read_maps(NodePtr const& list, Diagnostics& diagnostics) {
  auto maps = items_of(list);
  std::erase_if(maps, [&](NodePtr const& map) {
    return !diagnostics.attempt([&] {
      if (fields_of(*map, "parameters with values, such as {size: 128}").empty()) {
        throw Diagnostic(map->location, "this names no parameter; expected such as {size: 128}");
      }
    });
  });
  return maps;
}

void read_expect(Node const& map, Entry& entry, Diagnostics& diagnostics) {
  auto others = map;
  std::erase_if(others.fields, [&](Field const& field) {
    if (field.value->kind != Node::Kind::map && find_builtin(field.key->text) == nullptr)
      return false;
    diagnostics.attempt(
        [&] { std::ranges::move(read_bounds(field, diagnostics), back_inserter(entry.bounds)); });
    return true;
  });
  Keys const keys(others, "expect", names_of(expect_table), diagnostics);
  keys.read("max_time", [&](auto const& value) { entry.max_time = read_duration(*value); });
  keys.read("min_speedup", [&](NodePtr const& value) {
    auto number = *value;
    if (number.text.ends_with('x')) number.text.pop_back();
    auto const speedup = read_real(number);
    if (speedup <= 0 || std::isinf(speedup))
      throw Diagnostic(value->location, "expected a number above 0");
    entry.expected_speedup = speedup;
    entry.min_speedup = value;
  });
}

Entry read_entry(NodePtr const& node, Diagnostics& diagnostics) {
  constexpr std::string_view a_case = "a case such as sorting/sort";
  if (node->kind != Node::Kind::map) return {.pattern = checked_text(node, a_case)};

  Keys const keys(*node, "a benchmark", names_of(entry_table), diagnostics);
  Entry entry;
  keys.read("params", [&](auto const& v) { entry.params = fields_of(*v, "a map of parameters"); });
  keys.read("points", [&](NodePtr const& v) {
    if (items_of(v).empty()) throw Diagnostic(v->location, "expected at least one point");
    entry.points = read_maps(v, diagnostics);
  });
  keys.read("exclude", [&](auto const& v) { entry.excludes = read_maps(v, diagnostics); });
  keys.read("baseline", [&](NodePtr const& v) {
    entry.baseline = v->kind == Node::Kind::map ? v : checked_text(v, "a variant or best");
  });
  keys.read("compare", [&](NodePtr const& v) {
    if (items_of(v).empty()) throw Diagnostic(v->location, "expected a parameter's name");
    for (auto const& item : items_of(v))
      entry.compare.push_back(checked_text(item, "a parameter's name"));
  });
  keys.read("tradeoff", [&](NodePtr const& v) {
    entry.traded_metrics = read_tradeoff(v);
    entry.tradeoff = v;
  });
  keys.read("expect", [&](auto const& v) { read_expect(*v, entry, diagnostics); });
  keys.read("settings", [&](auto const& v) { entry.settings = read_settings(*v, diagnostics); });
  keys.read("metrics", [&](auto const& v) { add_metric_rules(v, entry.settings); });
  if (!keys["case"]) throw Diagnostic(node->location, "this benchmark has no \"case\"");
  entry.pattern = checked_text(keys["case"], a_case);
  return entry;
}

class ManifestReader {
 public:
  ManifestReader(Diagnostics& diagnostics, ManifestSource source)
      : diagnostics_(diagnostics), source_(std::move(source)) {}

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
    return manifest;
  }

 private:
  Manifest read_root(Node const& root) {
    Keys const keys(root, "a manifest", names_of(manifest_table), diagnostics_);
    if (auto const version = keys["version"]; version && read_integer(*version) != 1) {
      throw Diagnostic(version->location, "this benchdock reads manifests of version 1 only");
    }
    Manifest manifest;
    for_each(keys["include"], [&](NodePtr const& item) { append(manifest, include(*item)); });
    for_each(keys["plugins"], [&](NodePtr const& item) {
      manifest.plugins.push_back(checked_text(item, "a plugin's name or path"));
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
    auto const whole = resolve_path(text, item.location.source->folder);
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
      bytes = source_(whole);
    } catch (InputError const& unreadable) {
      throw Diagnostic(item.location, unreadable.what());
    }
    auto manifest = parse(bytes, text.starts_with('~') ? whole : open_.back().parent_path() / text);
    seen_[identity] = manifest.settings;
    return manifest;
  }

  Diagnostics& diagnostics_;
  ManifestSource source_;
  std::vector<Path> open_;
  std::map<Path, Overrides> seen_;
};

}  // namespace

std::span<ManifestKey const> manifest_keys() { return manifest_table; }
std::span<ManifestKey const> entry_keys() { return entry_table; }
std::span<ManifestKey const> expect_keys() { return expect_table; }

std::string manifest_on_disk(Path const& path) { return read_file(path, max_manifest_bytes); }

Manifest read_manifest(Path const& path, Diagnostics& diagnostics, ManifestSource const& source) {
  return ManifestReader(diagnostics, source).parse(source(path), path);
}

Manifest parse_manifest(std::string_view bytes, Path const& path, Diagnostics& diagnostics) {
  return ManifestReader(diagnostics, manifest_on_disk).parse(bytes, path);
}

void append(Manifest& manifest, Manifest more) {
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
