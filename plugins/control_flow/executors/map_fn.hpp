// map_fn applies a function to each slice of some tensors, and stacks the results in order.
#pragma once

#include "control_flow/executors/executor.hpp"

namespace control_flow {

struct RowMapping {
  /// Returns a function for one thread to use.
  std::function<pipeline::Opaque()> make_function;
  /// Allocates the outputs and returns their memory. It is called once, with the stacked types of
  /// whichever row's results are ready first.
  std::function<std::vector<void*>(Spec const& stacked)> allocate;
  std::int64_t parallel_iterations = 1;
  int threads = 1;
};

/// Maps the `rows` slices of `elements`; `rows` is at least 1. Throws if rows give results of
/// different types.
void map_rows(std::span<Tensor const> elements, std::int64_t rows, RowMapping const& mapping);

std::unique_ptr<Runner> bind_map_fn(Node const& node, Execution const& execution);

}  // namespace control_flow
