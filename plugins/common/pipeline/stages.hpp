// The stages that pipelines are built from. Each refuses bad settings when it is built.
#pragma once

#include "common/pipeline/function.hpp"
#include "common/pipeline/stream.hpp"

namespace pipeline {

/// int64 scalars from `start` up or down to `stop`, which is left out.
Stream range(std::int64_t start, std::int64_t stop, std::int64_t step = 1);
inline Stream range(std::int64_t stop) { return range(0, stop); }

/// One element with these parts.
Stream from_tensors(Tuple parts);

/// The slices of these tensors along their first axis.
Stream from_tensor_slices(Tuple tensors);

/// The input `count` times, each in a pass of its own. An `endless` repeat ends when its input
/// keeps giving nothing.
Stream repeat(Stream const& input, std::int64_t count = endless);

Stream map(Stream const& input, FunctionPtr function);

enum class Order { kept, as_finished };

/// The most elements that `parallel_map` or `prefetch` holds.
inline constexpr std::int64_t most_parallel_calls = 1024;
inline constexpr std::int64_t most_prefetched = std::int64_t{1} << 20U;

/// A map with up to `calls` calls in flight, on threads of its own.
Stream parallel_map(Stream const& input, FunctionPtr function, std::int64_t calls,
                    Order order = Order::kept);

/// The elements for which the predicate gives a true scalar.
Stream filter(Stream const& input, FunctionPtr predicate);

enum class Remainder { kept, dropped };

/// Stacks each `size` elements along a new first axis.
Stream batch(Stream const& input, std::int64_t size, Remainder remainder = Remainder::kept);

/// The slices of each element along its first axis.
Stream unbatch(Stream const& input);

/// Reads up to `count` elements ahead, on a thread of its own.
Stream prefetch(Stream const& input, std::int64_t count);

Stream skip(Stream const& input, std::int64_t count);
Stream take(Stream const& input, std::int64_t count);

}  // namespace pipeline
