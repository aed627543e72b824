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
  /// The class shares of the input. If they are not given, they are estimated while reading.
  std::optional<std::vector<double>> initial = {};
  /// Maps an element's parts to its class, an integer scalar. If empty, the first part is the
  /// class.
  pipeline::Opaque class_of = {};
  std::uint64_t seed = 0;
  Mode mode = Mode::single;
  /// More rejections in a row than this are an error.
  std::int64_t max_rejections = default_max_rejections;
};

/// Returns the resampled stream. Each element is the class, as an int64, followed by the parts of
/// the input's element. Cursors have the counters "inputs", "outputs" and "acceptance_rate".
pipeline::Stream rejection_resample(pipeline::Stream const& input, Settings settings);

}  // namespace resampling
