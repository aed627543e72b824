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
  Policy policy;
  bool is_gate = false;  // a `slower` that is missed would let a regression pass
};

/// Both members must have samples.
Evidence evidence_between(SequentialComparison const& comparison, std::size_t reference,
                          std::size_t member);

/// Returns the member that the others are compared with: the baseline, or the next member if the
/// baseline failed or skipped, or the fastest member if there is no baseline.
std::optional<std::size_t> reference_of(SequentialComparison const& comparison);

/// Returns, for each member, the share of a round's usual measuring time that it gets in the next
/// round. All shares are 0 when sampling is over. Without time left, a member goes on only if it
/// has too few workers, or if stopping would leave a likely change without its verdict.
std::vector<double> next_shares(SequentialComparison const& comparison, bool has_time_left);

/// Returns whether any member is still `unsure` although its estimate is past the threshold on the
/// slow side. Spare time is best spent on such a comparison.
bool looks_slower(SequentialComparison const& comparison);

/// Returns whether the noise comes from within the workers, or a member has rare costs of its own.
/// More and shorter workers would then gain nothing, and might end before such a cost comes.
bool needs_long_workers(SequentialComparison const& comparison);

/// Returns the largest chance that an `unsure` member is slower or, outside a gate, that it
/// differs. With no such member, it is the chance for one of which nothing is known.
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
