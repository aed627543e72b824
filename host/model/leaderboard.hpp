// How one variant of a case did over all the case's groups.
#pragma once

#include <optional>
#include <string>

#include "model/status.hpp"
#include "model/verdict.hpp"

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

}  // namespace benchdock::host
