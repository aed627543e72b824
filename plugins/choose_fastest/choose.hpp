// Streams that time several ways to make the same elements, and continue with the fastest.
#pragma once

#include <chrono>

#include "common/pipeline/stream.hpp"

namespace choose_fastest {

using Duration = std::chrono::duration<double, std::nano>;

/// Returns the time since any fixed moment. It is called only on the thread that reads the stream.
using Clock = std::function<Duration()>;

Duration steady_time();

/// Builds an output stream from an input stream. A branch may open its input only once, and only
/// while its output is being opened or read.
using Branch = std::function<pipeline::Stream(pipeline::Stream const&)>;

enum class Policy {
  /// Gives each branch one trial, and then always uses the branch with the lowest 90th percentile.
  once,
  /// Races the branches by mean cost again and again, spending about 2% of the time on races.
  adaptive
};

struct Settings {
  /// A branch takes `ratio_numerator` inputs for each `ratio_denominator` outputs.
  std::int64_t ratio_numerator = 1;
  std::int64_t ratio_denominator = 1;
  /// The number of outputs in a trial. The default is 10 times `ratio_denominator`.
  std::optional<std::int64_t> elements_per_branch = {};
  Policy policy = Policy::adaptive;
  Clock clock = steady_time;
};

/// Returns the input, transformed by whichever branch is fastest. The stream's cursors have the
/// counter "trials", and "chosen_branch" once a branch has been chosen.
pipeline::Stream branch(pipeline::Stream const& input, std::vector<Branch> branches,
                        Settings const& settings = {});

/// Chooses among streams that have the same elements: times the first `experiments` elements of
/// each, and reads the rest from the fastest. From then on, cursors have the counter
/// "chosen_branch".
pipeline::Stream stream(std::vector<pipeline::Stream> const& inputs, std::int64_t experiments = 10,
                        Clock clock = steady_time);

}  // namespace choose_fastest
