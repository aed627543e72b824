// Rejection resampling: changes the shares of a stream's classes by dropping elements.
#pragma once

#include "common/pipeline/function.hpp"
#include "common/pipeline/stream.hpp"

namespace resampling {

enum class Mode {
  /// Reads the input once. Order is kept, and nothing is repeated.
  single,
  /// Mixes an unfiltered cursor with a filtered one. It rejects less, and can repeat elements.
  mixed
};

inline constexpr std::int64_t default_max_rejections = 10'000'000;

struct Settings {
  std::vector<double> target;
  /// The input's shares; estimated while reading if they are not given.
  std::optional<std::vector<double>> initial = {};
  /// From an element's parts to an integer scalar. Without it, the first part is the class.
  pipeline::Opaque class_of = {};
  std::uint64_t seed = 0;
  Mode mode = Mode::single;
  /// More rejections in a row than this are an error.
  std::int64_t max_rejections = default_max_rejections;
};

/// Each element is the class, as an int64, and then the parts of the input's element. Its cursors
/// have the counters "inputs", "outputs" and "acceptance_rate".
pipeline::Stream rejection_resample(pipeline::Stream const& input, Settings settings);

}  // namespace resampling
