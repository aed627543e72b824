// A parameter's values: from a manifest's text, by the type that its case declares.
#pragma once

#include "model/description.hpp"
#include "support/node.hpp"

namespace benchdock::host {

/// Throws a Problem for a value of another type, out of bounds, or not among the declared text.
Scalar read_value(Node const& node, ParamInfo const& param);

/// One value, a range, or a list of either, without repeats. Bad ones go to `problems`.
std::vector<Scalar> read_values(NodePtr const& node, ParamInfo const& param,
                                Diagnostics& diagnostics);

/// Ends planning at once, whatever else is wrong.
[[noreturn]] void raise_too_many_instances(SourceLocation const& location);

}  // namespace benchdock::host
