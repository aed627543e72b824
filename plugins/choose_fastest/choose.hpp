// Streams that time several ways to make the same elements, and go on with the fastest.
#pragma once

#include <chrono>

#include "common/pipeline/stream.hpp"

namespace choose_fastest {

using Duration = std::chrono::duration<double, std::nano>;

/// The time since any fixed moment. It is read only on the reader's thread.
using Clock = std::function<Duration()>;

Duration steady_time();

/// It may open its input once, and only when its result is opened or read.
using Branch = std::function<pipeline::Stream(pipeline::Stream const&)>;

enum class Policy {
  /// One trial each, and the lowest 90th percentile is kept for good.
  once,
  /// Races by mean cost, again and again, within about 2% of the time.
  adaptive
};

struct Settings {
  /// A branch takes `ratio_numerator` inputs for each `ratio_denominator` outputs.
  std::int64_t ratio_numerator = 1;
  std::int64_t ratio_denominator = 1;
  /// The outputs of a trial; 10 times the denominator unless it is given.
  std::optional<std::int64_t> elements_per_branch = {};
  Policy policy = Policy::adaptive;
  Clock clock = steady_time;
};

/// The input through whichever branch is fastest. Its cursors have the counter "trials", and
/// "chosen_branch" once there is one.
pipeline::Stream branch(pipeline::Stream const& input, std::vector<Branch> branches,
                        Settings const& settings = {});

/// Reads `experiments` elements of all the inputs, which are equal, and the rest of the fastest.
/// Its cursors have the counter "chosen_branch" from then on.
pipeline::Stream stream(std::vector<pipeline::Stream> const& inputs, std::int64_t experiments = 10,
                        Clock clock = steady_time);

}  // namespace choose_fastest
