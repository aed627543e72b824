// The statistical test that a resampler's output must pass.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace resampling {

/// Counts how often each class occurs. The labels must be in range.
std::vector<double> histogram(std::span<std::int64_t const> labels, std::size_t classes);

/// Describes the first class whose share is more than `errors` standard errors from the share that
/// `weights` gives it, or returns "" if there is none. A class of weight 0 must not occur.
std::string find_wrong_share(std::span<std::int64_t const> labels, std::span<double const> weights,
                             double errors);

}  // namespace resampling
