// Holds a manifest whose structure has been checked. Parameter values stay as text, because their
// types are not known until the plugins are loaded.
#pragma once

#include "model/gate_rules.hpp"
#include "model/plan.hpp"
#include "model/plugin_source.hpp"
#include "model/program.hpp"
#include "model/recipe.hpp"
#include "model/selection_request.hpp"
#include "model/slurm_options.hpp"

namespace benchdock::host {

/// One item of an entry's `expect`.
struct ExpectItem {
  MachinePattern when;  // empty for every machine
  Expect limits;        // without speed-ups, whose baselines depend on the instance
  NodePtr min_speedup;  // may be null
  double speedup = 0;
};

/// One item of a manifest's `benchmarks` list.
struct Entry {
  NodePtr pattern;  // the glob that selects cases
  Path folder;      // of its manifest; the paths that its cases declare start there
  std::set<std::string> tags;
  std::vector<Field> params;
  std::vector<NodePtr> points;    // each maps parameters to values that run together
  std::vector<NodePtr> excludes;  // each maps parameters to values that are left out
  std::vector<NodePtr> where;     // expressions that a combination must meet
  std::vector<NodePtr> compare;   // the parameters to rank along
  NodePtr baseline;               // this and the next are null if the entry does not give them
  NodePtr tradeoff;
  std::vector<std::string> traded_metrics;
  std::vector<ExpectItem> expect;
  /// Settings from the entry's file, and the files that include it or that it includes.
  Overrides inherited;
  Overrides settings;  // the entry's own settings

  /// Returns its first `min_speedup`, or null.
  NodePtr min_speedup() const;
};

/// One item of `plugins`.
struct PluginEntry {
  NodePtr path;                         // or a name
  PluginSource options;                 // for a source; its `file` is not set
  std::vector<Defines> configurations;  // each is compiled as a candidate
};

/// One item of `programs`, or one --program.
struct ProgramEntry {
  NodePtr path;
  std::vector<std::string> arguments;
  Path directory;  // may be empty
  bool ignores_failure = false;
  NodePtr harness;  // may be null
  std::vector<FigureRule> figures;
  std::vector<Field> params;
  Named<std::vector<Scalar>> values;  // of `params` and --set, once the selection has been read
  Named<ValueFiles> files;

  /// Returns whether the user has said how to read it, so that it need not be recognised.
  bool is_declared() const { return harness || !figures.empty(); }
};

/// One item of `commands`, or the commands of `exec`.
struct CommandEntry {
  NodePtr name;  // may be null
  std::vector<NodePtr> commands;
  std::vector<NodePtr> labels;  // this and the next two may be empty
  std::vector<NodePtr> prepare;
  std::vector<NodePtr> cleanup;
  std::vector<Field> params;
  std::string input;
  NodePtr output;  // may be null
  Path directory;
  bool uses_shell = false;
  bool same_output = false;
  bool ignores_failure = false;
};

/// Globs for the cases to rank against each other. The first case is the baseline.
using CaseRanking = std::vector<NodePtr>;

struct Manifest {
  Path folder;  // of the last file that was appended
  std::vector<PluginEntry> plugins;
  Overrides settings;
  std::vector<Entry> entries;
  SlurmOptions slurm;
  std::optional<Recipe> build;
  std::vector<NamedSide> sides;
  std::vector<ProgramEntry> programs;
  std::vector<CommandEntry> commands;
  std::vector<CaseRanking> rankings;
  std::vector<GateRule> gate;
};

struct ManifestKey {
  std::string_view name;
  std::string_view doc;
};

/// Returns the keys that are allowed at the top of a manifest.
std::span<ManifestKey const> manifest_keys();

/// Returns the bytes of a manifest. Throws InputError.
using ManifestSource = std::function<std::string(Path const&)>;
std::string manifest_on_disk(Path const& path);

/// Says where the manifests come from. `request` has the plugins that PLUGIN:NAME may mean.
struct ManifestContext {
  ManifestSource source = manifest_on_disk;
  SelectionRequest request;
};

/// Returns the valid parts of a manifest and of those that it includes. `word` is what
/// find_manifest takes. Mistakes go to `diagnostics`. Throws InputError if the manifest itself
/// cannot be read.
Manifest read_manifest(std::string const& word, Diagnostics& diagnostics,
                       ManifestContext const& context = {});

/// Appends another manifest to `manifest`. The entries of each keep the settings that they had. A
/// later `build`, or a later side of the same name, replaces the earlier one.
void append(Manifest& manifest, Manifest more);

}  // namespace benchdock::host
