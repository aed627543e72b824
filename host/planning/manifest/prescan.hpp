// Scans YAML quickly before yaml-cpp parses it. There are two reasons: yaml-cpp can use gigabytes
// on a large bracketed list or map before it reports a single node, and its errors often point far
// from their cause.
#pragma once

#include <optional>

#include "support/diagnostics.hpp"

namespace benchdock::host {

inline constexpr std::size_t max_manifest_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_levels = 64;
inline constexpr std::size_t max_nodes = 1'000'000;

Diagnostic too_deep(SourceLocation const& location);
Diagnostic too_many_nodes(SourceLocation const& location);

/// Throws a Diagnostic if the text is not UTF-8 or is clearly over a limit. Otherwise it returns
/// the first suspicious construct, if any, such as a tab in the indentation. That construct may be
/// legal, but it is the likely cause if parsing later fails on or after its line.
std::optional<Diagnostic> prescan(std::shared_ptr<Source const> const& source);

}  // namespace benchdock::host
