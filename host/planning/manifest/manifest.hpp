// A manifest whose form has been checked. Parameters stay text until their cases are known.
#pragma once

#include "model/plan.hpp"
#include "model/slurm_options.hpp"

namespace benchdock::host {

/// One item of `benchmarks`.
struct Entry {
  NodePtr pattern;
  std::vector<Field> params;
  std::vector<NodePtr> points;    // maps
  std::vector<NodePtr> excludes;  // maps
  NodePtr baseline;               // null where these are not given
  NodePtr compare;
  NodePtr min_speedup;
  Expect expect;
  Overrides inherited;  // from its file and those around it
  Overrides settings;   // its own
};

struct Manifest {
  std::vector<NodePtr> plugins;
  Overrides settings;
  std::vector<Entry> entries;
  SlurmOptions slurm;
};

struct ManifestKey {
  std::string_view name;
  std::string_view doc;
};

/// The keys of a manifest, of an entry, and of `expect`.
std::span<ManifestKey const> manifest_keys();
std::span<ManifestKey const> entry_keys();
std::span<ManifestKey const> expect_keys();

/// What is sound in the file and those that it includes; the rest goes to `problems`. Throws
/// InputError if the file itself cannot be read.
Manifest read_manifest(Path const& path, Diagnostics& diagnostics);
Manifest parse_manifest(std::string_view bytes, Path const& path, Diagnostics& diagnostics);

/// Adds another manifest's plugins and entries, which keep their own settings.
void append(Manifest& manifest, Manifest more);

}  // namespace benchdock::host
