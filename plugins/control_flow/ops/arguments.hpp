// Reads the arguments and writes the results that the control-flow ops have in common.
#pragma once

#include <benchdock/plugin.hpp>

#include "common/bridge/bridge.hpp"
#include "control_flow/graph/graph.hpp"

namespace control_flow {

inline pipeline::Opaque read_function(benchdock::Arguments const& arguments, char const* name) {
  return bridge::from_sdk(arguments.get<benchdock::Function>(name), name);
}

inline Tuple read_values(benchdock::Arguments const& arguments) {
  return arguments.has("values") ? bridge::borrow(arguments.any_tensors("values")) : Tuple();
}

inline void set_results(benchdock::Call& call, Tuple const& results) {
  for (auto const& result : results) {
    auto const view = bridge::to_sdk(result);
    result.write_to(call.output("results", view.dtype(), view.shape()).data(), 0);
  }
}

inline void check_parallel_iterations(benchdock::Arguments const& arguments) {
  pipeline::check_setting("parallel_iterations", arguments.get<std::int64_t>("parallel_iterations"),
                          1);
}

}  // namespace control_flow
