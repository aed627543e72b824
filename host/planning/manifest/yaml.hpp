// Parses YAML into a tree of Nodes, with aliases and `<<` resolved.
#pragma once

#include "support/node.hpp"

namespace benchdock::host {

/// Throws a Problem if there is no tree. Lesser problems, such as a repeated key, are collected.
NodePtr parse_yaml(std::string_view bytes, std::string name, Path folder, Diagnostics& diagnostics);

}  // namespace benchdock::host
