// Computes one link of the chain of inputs that the orders `ordered` and `reversed` add up.
#pragma once

#include <span>

namespace accumulate_n {

/// Computes out = tanh(1 + in), to within 1e-6.
void fill_next_link(float const* in, std::span<float> out);

}  // namespace accumulate_n
