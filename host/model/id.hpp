// The ids of instances.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Percent-encodes / : @ % *, white space, and what is not printable.
std::string encode_value(std::string_view text);

/// The case's name and each parameter but `without`.
std::string make_id(std::string const& case_name, Params const& params,
                    std::string_view without = {});

/// The settings that were appended to an id, from the first @; or nothing.
std::string_view settings_suffix(std::string_view id);

}  // namespace benchdock::host
