// The vectorised work that makes the cases' inputs.
#pragma once

#include <cstdint>
#include <span>

namespace accumulate_n {

/// Element i is philox::to_float of the i-th word of the stream.
void fill_uniform(std::uint64_t seed, std::uint64_t stream, std::span<float> out);

/// out = tanh(1 + in), to within 1e-6.
void fill_next_link(float const* in, std::span<float> out);

}  // namespace accumulate_n
