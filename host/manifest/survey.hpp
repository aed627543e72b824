// A quick look at YAML before it is parsed. yaml-cpp can take gigabytes for a large flow
// collection before it reports a single node, and its errors often point far from their cause.
#pragma once

#include <optional>

#include "manifest/problems.hpp"

namespace benchdock::host {

inline constexpr std::size_t most_manifest_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t most_levels = 64;
inline constexpr std::size_t most_nodes = 1'000'000;

Problem too_deep(Place const& place);
Problem too_many_nodes(Place const& place);

/// Throws a Problem for text that is not UTF-8 or is plainly past a limit. Returns the first
/// thing that is legal in some YAML, but is the likely cause if parsing fails on or after its line.
std::optional<Problem> survey(std::shared_ptr<Source const> const& source);

}  // namespace benchdock::host
