// Draws labels from Philox, so that they are the same with every standard library.
#include "resampling/inputs.hpp"

#include <cmath>

#include "common/random/philox.hpp"

namespace resampling {
namespace {

/// Returns a random integer below `bound`. It uses Philox stream 1, so that it is independent of a
/// resampler's first pass, which uses stream 0.
std::int64_t draw_below(std::int64_t bound, std::uint64_t seed, std::int64_t position) {
  return static_cast<std::int64_t>(philox::block(seed, position, 1).pair(0) % bound);
}

}  // namespace

std::vector<std::int64_t> even_labels(std::int64_t count, std::int64_t classes,
                                      std::uint64_t seed) {
  std::vector<std::int64_t> labels(count);
  for (std::int64_t i = 0; i < count; ++i) labels[i] = draw_below(classes, seed, i);
  return labels;
}

std::vector<std::int64_t> zipf_labels(std::int64_t count, std::int64_t classes,
                                      std::uint64_t seed) {
  double harmonic = 0;
  for (std::int64_t c = 0; c < classes; ++c) harmonic += 1 / static_cast<double>(c + 1);
  std::vector<std::int64_t> labels;
  for (std::int64_t c = 0; c < classes; ++c) {
    double const share = 1 / (harmonic * static_cast<double>(c + 1));
    labels.insert(labels.end(),
                  static_cast<std::size_t>(std::ceil(share * static_cast<double>(count))), c);
  }
  for (auto i = std::ssize(labels) - 1; i > 0; --i)
    std::swap(labels[i], labels[draw_below(i + 1, seed, i)]);
  return labels;
}

}  // namespace resampling
