// Converts a manifest's text to a parameter's values, by the type that the case declares.
#pragma once

#include "model/description.hpp"
#include "support/node.hpp"

namespace benchdock::host {

/// Throws a Diagnostic if the value has the wrong type, is out of bounds, or is text that the
/// parameter does not accept.
Scalar read_value(Node const& node, ParamInfo const& param);

/// Reads a single value, a range, or a list of values and ranges, and removes duplicates. Invalid
/// values go to `diagnostics`.
std::vector<Scalar> read_values(NodePtr const& node, ParamInfo const& param,
                                Diagnostics& diagnostics);

/// Throws a DiagnosticError. Unlike a Diagnostic, that is not collected, so planning stops at once.
[[noreturn]] void raise_too_many_instances(SourceLocation const& location);

}  // namespace benchdock::host
