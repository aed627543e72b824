// Holds the options for sbatch that come from a manifest's `slurm` key and the --slurm-* flags.
#pragma once

#include <optional>
#include <span>

#include "support/node.hpp"

namespace benchdock::host {

struct SlurmOptions {
  std::vector<std::string> words;  // arguments for sbatch, which lets a later option win
  std::optional<bool> exclusive;
};

/// One key under `slurm`, which is also a --slurm-* flag.
struct SlurmKey {
  std::string_view name;
  std::string_view value_name;
  std::string_view doc;
  void (*read)(NodePtr const& value, SlurmOptions& options);
};

std::span<SlurmKey const> slurm_keys();

SlurmOptions read_slurm_options(Node const& map, Diagnostics& diagnostics);

/// Combines two sets of options. Where both give an option, `upper` wins.
SlurmOptions layered_slurm(SlurmOptions lower, SlurmOptions const& upper);

}  // namespace benchdock::host
