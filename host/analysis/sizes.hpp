// Tells a parameter that is the size of a problem from one such as a codec's level or a seed.
#pragma once

#include <set>

#include "model/results.hpp"

namespace benchdock::host {

/// Returns nothing unless the value is a number.
std::optional<double> as_size(Scalar const& value);

/// Returns the parameters that are sizes, each as the name of its case and its own name. A size is
/// named like one, as `rows` and `buffer_size` are, or its case's items or bytes rise with it.
std::set<std::pair<std::string, std::string>> size_params(Results const& run);

}  // namespace benchdock::host
