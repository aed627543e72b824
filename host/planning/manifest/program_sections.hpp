// Reads a manifest's `programs`, `commands` and `rank`.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

std::span<ManifestKey const> program_keys();
std::span<ManifestKey const> command_keys();

/// Each reads one item of its list. It throws a Diagnostic, or adds some to `diagnostics`.
ProgramEntry read_program_entry(NodePtr const& item, Diagnostics& diagnostics);
CommandEntry read_command_entry(NodePtr const& item, Diagnostics& diagnostics);

/// Reads `true`, a list of globs, or a list of such lists. Throws a Diagnostic.
std::vector<CaseRanking> read_rankings(NodePtr const& value);

}  // namespace benchdock::host
