// A quick look at YAML before it is parsed. yaml-cpp can take gigabytes for a large flow
// collection before it reports a single node, and its errors often point far from their cause.
#pragma once

#include <optional>

#include "support/diagnostics.hpp"

namespace benchdock::host {

inline constexpr std::size_t max_manifest_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_levels = 64;
inline constexpr std::size_t max_nodes = 1'000'000;

Diagnostic too_deep(SourceLocation const& location);
Diagnostic too_many_nodes(SourceLocation const& location);

/// Throws a Problem for text that is not UTF-8 or is plainly past a limit. Returns the first
/// thing that is legal in some YAML, but is the likely cause if parsing fails on or after its line.
std::optional<Diagnostic> prescan(std::shared_ptr<Source const> const& source);

}  // namespace benchdock::host
