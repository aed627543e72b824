// Sequential comparison of instances that take turns: decides which need more samples, and ranks
// them at the end.
#pragma once

#include <optional>

#include "verdict/evidence.hpp"

namespace benchdock::host {

/// One member of a group, as the stopping rule sees it.
struct Participant {
  Samples const* samples = nullptr;  // null once it has failed or skipped
  // The limits that the member's expectations set. Sampling continues while the interval of its
  // ratio or its time contains the limit.
  std::optional<double> ratio_target;
  std::optional<double> time_target_ns;
};

struct SequentialComparison {
  std::vector<Participant> members;
  std::optional<std::size_t> baseline = 0;  // if empty, members are compared with the fastest
  std::size_t min_workers = 5;
  double precision = 0.01;
  Policy policy;  // for time
  /// The other metrics that get a verdict. They get further rounds only while they are pressing.
  std::vector<std::pair<Metric, Policy>> metrics;
  bool seeks_only_best = false;
};

/// Both members must have samples.
Evidence evidence_between(SequentialComparison const& comparison, std::size_t reference,
                          std::size_t member);

/// Returns whether the verdict on any of the member's other metrics is pressing.
bool has_pressing_metric(SequentialComparison const& comparison, std::size_t reference,
                         std::size_t member);

/// Returns the member that the others are compared with: the baseline, or the next member if the
/// baseline failed or skipped, or the fastest member if there is no baseline.
std::optional<std::size_t> reference_of(SequentialComparison const& comparison);

/// Returns whether only the best is sought, and the decision rules out that the member beats it by
/// more than the threshold. Such a member needs no further round.
bool cannot_beat_best(SequentialComparison const& comparison, Decision const& decision);

/// Returns whether the member is clearly behind the fastest of a large field that has no baseline,
/// and has no expectation to meet.
bool is_also_ran(SequentialComparison const& comparison, std::size_t reference, std::size_t member);

/// Says for how long a member goes on, once it has its fewest workers.
enum class Patience { while_unsure, while_at_stake, while_pressing, none };

/// Returns, for each member, the share of a round's usual measuring time that it gets in the next
/// round. All shares are 0 when sampling is over.
std::vector<double> next_shares(SequentialComparison const& comparison, Patience patience);

/// The chance that an instance has changed, before anything is known of it.
inline constexpr double prior_chance = 0.05;

/// Returns the largest chance that a member with an open verdict is slower or, outside a gate, that
/// it differs. It is 1 for one that could hide too much, and `prior_chance` if none is open.
double chance_of_change(SequentialComparison const& comparison);

struct Ranking {
  // These two are against the reference.
  Evidence evidence{.ratio = {.value = 1}};
  Decision decision{.verdict = Verdict::same, .ratio = {1}};
  std::size_t rank = 0;  // from 1
  bool tied_with_best = false;
};

/// Returns each member's ranking, or nothing for a member that has failed or skipped.
std::vector<std::optional<Ranking>> rankings(SequentialComparison const& comparison);

}  // namespace benchdock::host
