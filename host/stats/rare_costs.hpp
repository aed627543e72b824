// Tells whether workers that ran for long met a cost that short ones end too soon to meet, such as
// a flush or a rehash.
#pragma once

#include "model/series.hpp"

namespace benchdock::host {

struct ShortAndLong {
  Series const& short_runs;
  Series const& long_runs;
};

/// Returns whether the long runs together give the ratio that the short runs lead one to expect. It
/// is false if no long round has samples of both.
bool long_runs_agree(ShortAndLong baseline, ShortAndLong candidate, std::size_t layouts,
                     double threshold);

}  // namespace benchdock::host
