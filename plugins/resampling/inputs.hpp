// The labels that the cases resample.
#pragma once

#include <cstdint>
#include <vector>

namespace resampling {

/// Returns `count` independent labels, each uniform over the classes.
std::vector<std::int64_t> even_labels(std::int64_t count, std::int64_t classes, std::uint64_t seed);

/// Returns about `count` shuffled labels. Class c has a share proportional to 1 / (c + 1), and
/// occurs at least once.
std::vector<std::int64_t> zipf_labels(std::int64_t count, std::int64_t classes, std::uint64_t seed);

}  // namespace resampling
