// Reads the items of a manifest's `benchmarks`.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

/// These return the keys that are allowed in an entry, in its `expect`, and in a `when` there.
std::span<ManifestKey const> entry_keys();
std::span<ManifestKey const> expect_keys();
std::span<ManifestKey const> when_keys();

/// Mistakes go to `diagnostics`, or are thrown if they spoil the whole entry.
Entry read_entry(NodePtr const& node, Diagnostics& diagnostics);

/// Each takes one item or a list, and throws a Diagnostic. Commas also part tags.
std::set<std::string> read_tags(NodePtr const& list);
std::vector<NodePtr> read_where(NodePtr const& list);

}  // namespace benchdock::host
