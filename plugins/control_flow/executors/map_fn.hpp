// map_fn: a function on each slice of some tensors, with the results stacked in order.
#pragma once

#include "control_flow/executors/executor.hpp"

namespace control_flow {

struct RowMapping {
  /// Gives a function for one thread's use.
  std::function<pipeline::Opaque()> make_function;
  /// Called once, with the stacked types of the first results to be ready. Gives their memory.
  std::function<std::vector<void*>(Spec const& stacked)> allocate;
  std::int64_t parallel_iterations = 1;
  int threads = 1;
};

/// The elements have `rows` slices, at least one. Results of differing types are an error.
void map_rows(std::span<Tensor const> elements, std::int64_t rows, RowMapping const& mapping);

std::unique_ptr<Runner> bind_map_fn(Node const& node, Execution const& execution);

}  // namespace control_flow
