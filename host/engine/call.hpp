// Calls an op once, in a worker, on the user's own data.
#pragma once

#include <stop_token>

#include "engine/observer.hpp"
#include "model/selection_request.hpp"

namespace benchdock::host {

struct OpCall {
  std::string op;
  std::string impl;                    // empty for the op's default
  std::vector<std::string> arguments;  // each is NAME=VALUE
  std::vector<std::string> outs;       // each is [NAME=]FILE.npy
  std::optional<std::int64_t> take;    // at most this many elements of a stream
  SelectionRequest selection;          // only its plugins and settings apply
};

/// Returns the outputs as JSON, or nothing if `outs` saved them. Throws InputError for a bad
/// request, Stopped once `stop` is set, and std::runtime_error if the op refuses or fails.
std::string call_op(OpCall const& call, Observer& observer, std::stop_token const& stop = {});

}  // namespace benchdock::host
