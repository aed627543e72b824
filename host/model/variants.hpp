// Tells the parameters along which a group is ranked from its other parameters.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Stands between the names in `variants`, if a group is ranked along several parameters.
inline constexpr char variants_separator = '/';

/// Returns whether `variants`, as in a Result, names the parameter.
bool is_ranked_along(std::string_view variants, std::string_view param);

/// Returns the result's value of the ranked parameter, or text such as `codec:zstd/level:3` if
/// there are several. It is the result's case if no parameter is ranked.
std::string variant_of(Result const& result);

/// Does the same, but shortens the name of a case as ranked_name does.
std::string shown_variant(Result const& result);

}  // namespace benchdock::host
