// Says what an op's input looks like, so that a failure can be reproduced.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Returns text such as "x is float32 (3, 99) from -0.98 to 1, axis is 1".
std::string describe_arguments(bd_call const& call);
std::string describe_trial(std::int64_t index, bd_call const& call);

/// Returns all the numbers of a value, in order.
std::vector<double> numbers_in(bd_value const& value);
/// Returns the first `most` elements of a tensor, if it has more.
std::vector<double> numbers_in(AnyTensor const& tensor, std::size_t most = SIZE_MAX);

}  // namespace benchdock::host
