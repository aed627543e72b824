// What a manifest's `slurm` key and the --slurm-* flags ask of sbatch.
#pragma once

#include <optional>
#include <span>

#include "support/node.hpp"

namespace benchdock::host {

struct SlurmOptions {
  std::vector<std::string> words;  // for sbatch, where a later option wins
  std::optional<bool> exclusive;
};

struct SlurmKey {
  std::string_view name;
  std::string_view value_name;
  std::string_view doc;
  void (*read)(NodePtr const& value, SlurmOptions& options);
};

std::span<SlurmKey const> slurm_keys();

SlurmOptions read_slurm_options(Node const& map, Diagnostics& diagnostics);

/// Lays `upper` over `lower`.
SlurmOptions layered_slurm(SlurmOptions lower, SlurmOptions const& upper);

}  // namespace benchdock::host
