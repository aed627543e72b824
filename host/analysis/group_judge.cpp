// Sides are compared with the first side, and variants with the reference member.
#include "analysis/group_judge.hpp"

#include <algorithm>
#include <map>

#include "analysis/comparison.hpp"
#include "analysis/layout_notes.hpp"
#include "analysis/metric_verdicts.hpp"

namespace benchdock::host {
namespace {

class GroupJudge {
 public:
  GroupJudge(Group const& group, SequentialComparison const& sequential,
             std::span<Samples const> samples, std::span<Result> members, bool has_budget)
      : group_(group),
        sequential_(sequential),
        samples_(samples),
        members_(members),
        has_budget_(has_budget) {}

  /// Ranks the members and, if `judges` is true, compares each with the reference member.
  void rank_variants(bool judges, std::vector<Comparison>& comparisons) {
    auto const reference = reference_of(sequential_);
    for (std::size_t i = 0; reference && i < members_.size(); ++i) {
      auto& result = members_[i];
      if (auto const& ranking = rankings_[i]) {
        result.rank = ranking->rank;
        if (judges) result.tied_with_best = ranking->tied_with_best;
      }
      if (i != reference && result.status != Status::skipped && judges)
        comparisons.push_back(compare(*reference, i));
    }
  }

  /// Appends a comparison of each later side with the first side.
  void compare_sides(Results& results) {
    auto const member_on = [&](std::size_t side) -> std::size_t {
      return std::ranges::find(group_.members, side, &Instance::side) - group_.members.begin();
    };
    for (std::size_t side = 1; side < results.sides.size(); ++side) {
      if (!is_worth_comparing(find(member_on(0)), find(member_on(side)))) continue;
      auto& comparison = results.comparisons.emplace_back(compare(member_on(0), member_on(side)));
      comparison.baseline_side = results.sides[0];
      comparison.candidate_side = results.sides[side];
    }
  }

  /// The machine's drift cancels only in the ratios. So the time that is best known stays as it is,
  /// and the times of the members that were compared follow from it.
  void match_times_to_ratios() {
    if (ratios_.empty()) return;
    auto const [anchor, its_ratio] = *std::ranges::min_element(ratios_, {}, [&](auto const& item) {
      return members_[item.first].time_ns.value().relative_half_width();
    });
    auto const unit = members_[anchor].time_ns.value().estimate / its_ratio;
    for (auto const& [member, ratio] : ratios_) {
      auto& time = members_[member].time_ns.value();
      auto const factor = unit * ratio / time.estimate;
      time = {time.estimate * factor, time.low * factor, time.high * factor};
    }
  }

 private:
  Result const* find(std::size_t member) const {
    return member < members_.size() ? &members_[member] : nullptr;
  }

  /// An index past the members stands for a side that lacks the instance.
  Comparison compare(std::size_t reference, std::size_t member) {
    auto const* const baseline = find(reference);
    auto const* const candidate = find(member);
    auto comparison = compare_statuses(baseline, candidate, sequential_.policy.threshold);
    if (baseline == nullptr || candidate == nullptr) return comparison;
    auto const& ranking = rankings_[member];
    if (!baseline->time_ns || !candidate->time_ns || !ranking) {
      // Both may be ok and yet have no sample, if a budget gave them only one round.
      comparison.undecided = comparison.verdict == Verdict::unsure && sequential_.policy.max_hidden;
      if (comparison.undecided) comparison.caveats = {Caveat::short_runs};
      return comparison;
    }
    judge_ratio(ranking->evidence, sequential_.policy, has_budget_, comparison);
    // Such a tie was left unsettled on purpose, and needs no advice.
    if (cannot_beat_best(sequential_, ranking->decision) && comparison.caveats.empty())
      comparison.message.clear();
    MetricSide const before{*baseline, &samples_[reference]};
    MetricSide const after{*candidate, &samples_[member]};
    judge_metrics(before, after, wanted_, sequential_.policy, *group_.settings, comparison);
    if (sequential_.policy.is_gate)
      note_other_changes(before, after, sequential_.policy, comparison);
    comparison.long_run_agrees = samples_[member].long_run_agrees;
    ratios_[reference] = 1;
    ratios_[member] = ranking->evidence.ratio.value;
    for (auto const i : {reference, member}) {
      if (comparison.has(Caveat::one_layout)) warn_of_one_layout(samples_[i], members_[i]);
    }
    return comparison;
  }

  Group const& group_;
  SequentialComparison const& sequential_;
  std::span<Samples const> samples_;
  std::span<Result> members_;
  bool has_budget_;
  std::vector<WantedMetric> wanted_ = wanted_metrics(group_, samples_);
  std::vector<std::optional<Ranking>> rankings_ = rankings(sequential_);
  std::map<std::size_t, double> ratios_;  // of the members that were compared, to the reference
};

}  // namespace

void compare_members(Group const& group, SequentialComparison const& sequential,
                     std::span<Samples const> samples, Judging const& judging, Results& results) {
  GroupJudge judge(group, sequential, samples, std::span(results.results).last(samples.size()),
                   judging.has_budget);
  if (results.mode == Mode::compare) {
    judge.compare_sides(results);
  } else if (!group.variants.empty()) {
    judge.rank_variants(judging.took_turns, results.comparisons);
  }
  judge.match_times_to_ratios();
}

}  // namespace benchdock::host
