// Ranks the variants of a case over all its groups.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct LeaderboardRow {
  std::string case_name;
  std::string variant;
  std::string baseline;  // the variant that `speedup` is measured against
  /// The worst failure anywhere; `skipped` if it declined every instance; otherwise `ok`.
  Status status = Status::ok;
  std::string message;              // that of the first instance that failed or was declined
  std::optional<Interval> speedup;  // the geometric mean over the instances that it serves
  std::string worst;  // the id of the instance with that failure or its least speed-up
  std::optional<double> worst_speedup;
  std::int64_t instances = 0;  // the case's groups
  std::int64_t declined = 0;
  std::optional<std::int64_t> rank;
};

/// Returns the rows of each case that has variants and several groups, best first. It is computed
/// from the results alone, so it also holds for a file that was resumed or merged.
std::vector<LeaderboardRow> leaderboard_of(Results const& run);

/// Returns the result's value of the ranked parameter, or its case if separate cases are ranked.
std::string variant_of(Result const& result);

}  // namespace benchdock::host
