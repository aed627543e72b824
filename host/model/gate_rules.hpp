// The rules under a manifest's `gate`. They say how instances are judged, and what they used to be
// called. They select nothing.
#pragma once

#include <functional>

#include "model/settings.hpp"

namespace benchdock::host {

struct GateRule {
  NodePtr pattern;     // a glob, as --filter takes
  Overrides settings;  // only those that judge
  std::optional<bool> is_advisory;
  /// The former name, or empty. It and `pattern` then both name a plugin, or both a case, and each
  /// may have one `*`.
  std::string was;
};

/// Returns the settings that the rules give to an instance. They go on top of all others.
Overrides ruled_settings(std::span<GateRule const> rules, std::string_view case_name,
                         std::string_view id);

/// Maps the name that a case has on one side to the name that it has on later sides.
using Renames = std::map<std::string, std::string>;

/// Returns the renames that hold for a side. `later` has the cases of the sides after it, and
/// `has_case` tells of the side itself. A rule is ignored where the side already has the new name.
Renames find_renames(std::span<GateRule const> rules, std::set<std::string> const& later,
                     std::function<bool(std::string const&)> const& has_case);

}  // namespace benchdock::host
