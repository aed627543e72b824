// Makes a copy of an input that is shorter or longer.
#pragma once

#include <map>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Maps a length to the one that is to take its place.
using NewLengths = std::map<std::int64_t, std::int64_t>;

/// Axes of one length are taken to belong together. A shorter axis keeps its start, a longer one
/// repeats itself, and a shorter permutation is still one.
HeldValue with_lengths(bd_value const& value, NewLengths const& lengths);

}  // namespace benchdock::host
