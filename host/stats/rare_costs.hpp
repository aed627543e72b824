// Tells whether workers that ran for long met a cost that short ones end too soon to meet, such as
// a flush or a rehash.
#pragma once

#include "model/series.hpp"

namespace benchdock::host {

struct ShortAndLong {
  Series const& short_runs;
  Series const& long_runs;
};

/// The number of long rounds after which they replace the short ones: the fewest for a verdict.
inline constexpr std::size_t rounds_to_take_over = 8;

/// How the long runs' ratio stands to the short ones'. It is `harmless` if it differs by more than
/// noise, but by too little to change the verdict.
enum class Gap { none, harmless, real };

Gap gap_of_long_runs(ShortAndLong baseline, ShortAndLong candidate, std::size_t layouts,
                     double threshold);

/// Returns whether a member's first long run was about as fast as its short ones. The machine may
/// have drifted between them, so this is far coarser than a gap.
bool keeps_its_pace(ShortAndLong member);

}  // namespace benchdock::host
