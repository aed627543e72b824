// Reads a program's `figures`, and the YAML files that `harness` stands for.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

std::span<ManifestKey const> figure_keys();

/// Throws a Diagnostic, or adds some to `diagnostics`.
std::vector<FigureRule> read_figure_rules(NodePtr const& list, Diagnostics& diagnostics);

struct Declaration {
  NodePtr harness;  // the one that it builds on; may be null
  std::vector<std::string> marks;
  std::vector<std::string> arguments;
  Named<std::string> variables;
  std::vector<FigureRule> figures;
};

/// Throws InputError.
Declaration read_declaration(Path const& file);

}  // namespace benchdock::host
