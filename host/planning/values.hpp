// Converts a manifest's text to a parameter's values, by the type that the case declares.
#pragma once

#include "model/description.hpp"
#include "support/node.hpp"

namespace benchdock::host {

/// Throws a Diagnostic if the value has the wrong type, is out of bounds, or is text that the
/// parameter does not accept.
Scalar read_value(Node const& node, ParamInfo const& param);

/// Reads a single value, a range, a glob, or a list of those, and removes duplicates. Invalid
/// values go to `diagnostics`. Each value that stands for a file is added to `files`.
std::vector<Scalar> read_values(NodePtr const& node, ParamInfo const& param, ValueFiles& files,
                                Diagnostics& diagnostics);

/// Throws a DiagnosticError. Unlike a Diagnostic, that is not collected, so planning stops at once.
[[noreturn]] void raise_too_many_instances(SourceLocation const& location);

}  // namespace benchdock::host
