// Parses YAML into a tree of Nodes, with aliases and `<<` resolved.
#pragma once

#include "support/node.hpp"

namespace benchdock::host {

/// Throws a Diagnostic if the text cannot be parsed. Lesser mistakes, such as a repeated key, go to
/// `diagnostics`. `name` is shown in messages, and relative paths start from `folder`.
NodePtr parse_yaml(std::string_view bytes, std::string name, Path folder, Diagnostics& diagnostics);

}  // namespace benchdock::host
