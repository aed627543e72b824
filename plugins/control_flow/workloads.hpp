// The pipelines that the cases time.
#pragma once

#include "common/pipeline/stream.hpp"
#include "control_flow/executors/executor.hpp"

namespace control_flow {

/// Returns a function on `width` int64 scalars that adds 1 to each or, if `forwards`, returns them
/// unchanged.
pipeline::FunctionPtr add_one(std::size_t width, Execution const& execution, bool forwards = false);

/// Passes 0..count-1 through `length` maps of the function.
pipeline::Stream chain_of_maps(std::int64_t count, std::int64_t length,
                               pipeline::FunctionPtr const& function);

/// Passes `count` tuples of zeros through one map of the function.
pipeline::Stream map_fan_out(std::int64_t count, pipeline::FunctionPtr const& function);

/// Passes one element, x = `iterations`, through the loop: i = 0; while i < x, i += 1.
pipeline::Stream sequential(std::int64_t iterations, Execution const& execution);

/// Likewise through a loop that no compiler can fold: i = y = 0; while i < x, y = y * y + i and
/// i += 1. The result is y, which wraps as an int64.
pipeline::Stream recurrence(std::int64_t iterations, Execution const& execution);

/// Passes one tensor through map_fn of y * transpose(y).
pipeline::Stream parallel(Tensor const& input, std::int64_t parallel_iterations, int threads);

/// Returns a float32 matrix whose elements are uniform on [0, 1).
Tensor uniform_matrix(std::int64_t rows, std::int64_t columns, std::uint64_t seed, int threads);

}  // namespace control_flow
