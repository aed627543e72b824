// Instances that take turns: who must be sampled further, and how they stand in the end.
#pragma once

#include <optional>

#include "stats/paired.hpp"

namespace benchdock::host {

struct Participant {
  Series const* series = nullptr;  // null once it has failed or skipped
  // Sampling also goes on while an interval has one of these inside it.
  std::optional<double> ratio_target;
  std::optional<double> time_target_ns;
};

struct SequentialComparison {
  std::vector<Participant> members;
  std::optional<std::size_t> baseline = 0;  // none to find the best
  std::size_t min_workers = 5;
  double precision = 0.01;
  double threshold = 0.01;
  std::size_t comparisons = 1;  // in the whole plan
};

/// The member that the others are compared with: the baseline, its stand-in, or the leader.
std::optional<std::size_t> reference_of(SequentialComparison const& comparison);

/// For each member, the share of a worker's time that it gets in the next round. All are 0 when
/// it is over. Without time left, only members with too few workers go on.
std::vector<double> next_shares(SequentialComparison const& comparison, bool has_time_left);

/// Whether a ratio differs from round to round by more than the threshold, so that it will take
/// many rounds to settle. Only members with a share count.
bool is_scattered(SequentialComparison const& comparison, std::span<double const> shares);

struct Ranking {
  Estimate ratio;  // against the reference
  Verdict verdict = Verdict::same;
  std::size_t rank = 0;  // from 1
  bool tied_with_best = false;
};

/// Nothing for a member that is out.
std::vector<std::optional<Ranking>> rankings(SequentialComparison const& comparison);

}  // namespace benchdock::host
