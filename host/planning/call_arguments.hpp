// Reads the arguments and output files of an op call, as the user typed them.
#pragma once

#include <span>

#include "model/call.hpp"
#include "model/description.hpp"

namespace benchdock::host {

/// Each word is NAME=VALUE. A value is a YAML scalar or flow list, in which a name that ends in
/// .npy stands for that file's tensor. Throws InputError.
Named<CallArgument> read_call_arguments(OpInfo const& op, std::span<std::string const> words);

/// Each of `outs` is [NAME=]FILE. Returns the absolute path for each output. Throws InputError.
Named<std::string> read_call_files(OpInfo const& op, std::vector<std::string> const& outs);

}  // namespace benchdock::host
