// The pipelines that the cases time.
#pragma once

#include "common/pipeline/stream.hpp"
#include "control_flow/executors/executor.hpp"

namespace control_flow {

/// On `width` int64 scalars: adds 1 to each, or else only forwards them.
pipeline::FunctionPtr add_one(std::size_t width, Execution const& execution, bool forwards = false);

/// 0..count-1 through `length` maps.
pipeline::Stream chain_of_maps(std::int64_t count, std::int64_t length,
                               pipeline::FunctionPtr const& function);

/// `count` tuples of zeros through one map.
pipeline::Stream map_fan_out(std::int64_t count, pipeline::FunctionPtr const& function);

/// One element x = iterations through: i = 0; while i < x, i += 1.
pipeline::Stream sequential(std::int64_t iterations, Execution const& execution);

/// One tensor through map_fn of y * transpose(y).
pipeline::Stream parallel(Tensor const& input, std::int64_t parallel_iterations, int threads);

/// Of float32 on [0, 1).
Tensor uniform_matrix(std::int64_t rows, std::int64_t columns, std::uint64_t seed, int threads);

}  // namespace control_flow
