// The labels that the cases resample.
#pragma once

#include <cstdint>
#include <vector>

namespace resampling {

/// Independent, and even over the classes.
std::vector<std::int64_t> even_labels(std::int64_t count, std::int64_t classes, std::uint64_t seed);

/// About `count`, shuffled. Class c has a share in proportion to 1 / (c + 1), and at least one.
std::vector<std::int64_t> zipf_labels(std::int64_t count, std::int64_t classes, std::uint64_t seed);

}  // namespace resampling
