// The stages that pipelines are built from. Each refuses bad settings when it is built.
#pragma once

#include "common/pipeline/function.hpp"
#include "common/pipeline/stream.hpp"

namespace pipeline {

/// Yields int64 scalars from `start` up or down to `stop`, which is excluded.
Stream range(std::int64_t start, std::int64_t stop, std::int64_t step = 1);
inline Stream range(std::int64_t stop) { return range(0, stop); }

/// Yields one element, with these parts.
Stream from_tensors(Tuple parts);

/// Yields the slices of these tensors along their first axis.
Stream from_tensor_slices(Tuple tensors);

/// Yields the input `count` times, each time in a new pass (see Options::pass). An `endless` repeat
/// ends if its input is empty many times in a row.
Stream repeat(Stream const& input, std::int64_t count = endless);

Stream map(Stream const& input, FunctionPtr function);

enum class Order { kept, as_finished };

/// The most elements that `parallel_map` or `prefetch` holds.
inline constexpr std::int64_t max_parallel_calls = 1024;
inline constexpr std::int64_t max_prefetched = std::int64_t{1} << 20U;

/// Like `map`, but with up to `calls` calls in flight on the stage's own threads.
Stream parallel_map(Stream const& input, FunctionPtr function, std::int64_t calls,
                    Order order = Order::kept);

/// Yields the elements for which the predicate returns true.
Stream filter(Stream const& input, FunctionPtr predicate);

enum class Remainder { kept, dropped };

/// Stacks each group of `size` elements along a new first axis.
Stream batch(Stream const& input, std::int64_t size, Remainder remainder = Remainder::kept);

/// Yields the slices of each element along its first axis.
Stream unbatch(Stream const& input);

/// Reads up to `count` elements ahead, on a thread of its own.
Stream prefetch(Stream const& input, std::int64_t count);

Stream skip(Stream const& input, std::int64_t count);
Stream take(Stream const& input, std::int64_t count);

}  // namespace pipeline
