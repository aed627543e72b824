// Reads the arguments and output files of an op call, as the user typed them.
#pragma once

#include <span>

#include "model/call.hpp"
#include "model/description.hpp"
#include "support/diagnostics.hpp"

namespace benchdock::host {

/// Parses words of the form NAME=VALUE. A value is a YAML scalar or a list in brackets. A value
/// that ends in .npy stands for the tensor in that file. Throws InputError, and leaves any warnings
/// in `diagnostics`.
Named<CallArgument> read_call_arguments(OpInfo const& op, std::span<std::string const> words,
                                        Diagnostics& diagnostics);

/// Parses the values of --out, each of the form [NAME=]FILE. Returns the absolute path for each
/// output. Throws InputError.
Named<std::string> read_call_files(OpInfo const& op, std::vector<std::string> const& outs);

}  // namespace benchdock::host
