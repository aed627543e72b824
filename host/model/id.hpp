// An id names one instance, such as sorting/sort/size:4096/algorithm:heap. Instances that differ
// only in their settings get a suffix, such as @threads:2.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Percent-encodes a value for use in an id: / : @ % *, spaces, and unprintable characters.
std::string encode_value(std::string_view text);

/// Returns the case's name followed by /NAME:VALUE for each parameter, except those that
/// `variants` names.
std::string make_id(std::string const& case_name, Params const& params,
                    std::string_view variants = {});

/// Returns the id's settings suffix, from the first @ on. It is empty if the id has none.
std::string_view settings_suffix(std::string_view id);

}  // namespace benchdock::host
