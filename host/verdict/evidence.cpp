// Chooses the estimate of the ratio, and finds its caveats.
#include "verdict/evidence.hpp"

#include "model/layouts.hpp"
#include "stats/paired.hpp"

namespace benchdock::host {
namespace {

/// Less of a wait than this share of the time leaves the threads running side by side.
constexpr double notable_share = 0.1;

/// A thread's CPU time includes its spinning, which varies. A smaller factor could be that alone.
constexpr double notable_factor = 1.2;

/// The CPU time of one iteration, on the measuring thread and on the others together.
struct Division {
  double first_ns = 0;
  double others_ns = 0;

  double total_ns() const { return first_ns + others_ns; }
};

Division division_of(Samples const& samples) {
  return {samples.totals.thread_cpu_ns / samples.granted,
          samples.totals.other_cpu_ns / samples.granted};
}

/// Returns whether work moved from the other threads to the first.
bool moves_to_first(Division const& from, Division const& to) {
  return to.first_ns > notable_factor * from.first_ns &&
         from.others_ns > notable_factor * to.others_ns;
}

/// Threads that starve take turns on a core, so their time follows their total work. On idle cores
/// it follows the busiest thread's. So if the sides divide their work differently, the verdict
/// there could be the opposite.
bool starving_may_mislead(Samples const& baseline, Samples const& candidate, double ratio,
                          double threshold) {
  // A command's first process may be a shell, whose own CPU time says nothing.
  if (candidate.has_whole_runs()) return false;
  if (!was_starved(baseline) && !was_starved(candidate)) return false;
  auto const before = division_of(baseline);
  auto const after = division_of(candidate);
  // No overlap helps a side whose first thread alone does more than the whole of the other side.
  if (ratio > 1 + threshold && after.first_ns > before.total_ns()) return false;
  if (ratio < 1 - threshold && before.first_ns > after.total_ns()) return false;
  return moves_to_first(before, after) || moves_to_first(after, before);
}

bool fails_otherwise(Samples const& one, Samples const& other) {
  return std::ranges::any_of(one.exit_codes, [&](auto const& item) {
    return item.first != "0" && find_named(other.exit_codes, item.first) == nullptr;
  });
}

/// Returns whether the ratio of neighbouring slices stands in for that of the means. It cannot rule
/// out a rare cost, so it does that only for a change. The choice goes by precision, and not by
/// which of them passes a test, which would give a false alarm two chances.
bool is_sharper_change(Estimate const& typical, Estimate const& mean, double threshold) {
  constexpr double max_share_of_error = 0.85;
  return typical.relative_error < max_share_of_error * mean.relative_error &&
         std::abs(typical.value - 1) > threshold && (typical.value > 1) == (mean.value > 1);
}

/// Returns whether what was left out as bad luck would make a change by itself. It may be a cost
/// that only some processes have.
bool leaves_out_a_change(Estimate const& robust, Estimate const& plain, double threshold) {
  return std::abs(plain.value - 1) > threshold &&
         std::abs(plain.value - robust.value) > threshold / 2;
}

/// Returns whether the two sides agree only because their times are rounded so coarsely.
bool agree_in_one_digit(Samples const& candidate, Estimate const& ratio, double threshold) {
  constexpr double one_digit = 0.105;  // between 1/10 and 1/9
  return candidate.worker_result.time_rounding > std::max(one_digit, threshold) &&
         std::abs(ratio.value - 1) <= threshold && ratio.relative_error <= threshold;
}

Estimate ratio_between(Samples const& baseline, Samples const& candidate, Policy const& policy) {
  auto const layouts = common_layouts(baseline.layouts.count, candidate.layouts.count);
  auto robust = paired_ratio(baseline.series, candidate.series, layouts);
  if (robust.workers == 0) {
    return unpaired_ratio(estimate_mean(worker_means(baseline.series)),
                          estimate_mean(worker_means(candidate.series)));
  }
  if (auto const typical = neighbour_ratio(baseline.series, candidate.series, layouts);
      typical && is_sharper_change(*typical, robust, policy.threshold))
    robust = *typical;
  // Leaving something out may sharpen a slowdown, but must never make a pass.
  auto const plain = plain_ratio(baseline.series, candidate.series, layouts);
  return leaves_out_a_change(robust, plain, policy.threshold) &&
                 decide({.ratio = robust}, policy).verdict != Verdict::slower
             ? plain
             : robust;
}

}  // namespace

Evidence evidence_between(Samples const& baseline, Samples const& candidate, Policy const& policy) {
  Evidence evidence{.ratio = ratio_between(baseline, candidate, policy)};
  auto const add_if = [&](bool holds, Caveat caveat) {
    if (holds) evidence.caveats.push_back(caveat);
  };
  add_if(!baseline.ran_own_files && !candidate.ran_own_files, Caveat::same_files);
  add_if(starving_may_mislead(baseline, candidate, evidence.ratio.value, policy.threshold),
         Caveat::starved);
  add_if(evidence.ratio.value < 1 ? fails_otherwise(candidate, baseline)
                                  : fails_otherwise(baseline, candidate),
         Caveat::failed_runs);
  add_if(baseline.lacks_long_run || candidate.lacks_long_run, Caveat::short_runs);
  add_if(agree_in_one_digit(candidate, evidence.ratio, policy.threshold), Caveat::one_digit);
  add_if(baseline.failed_long_run, Caveat::baseline_failed);
  add_if(has_one_layout(baseline) || has_one_layout(candidate), Caveat::one_layout);
  return evidence;
}

bool was_starved(Samples const& samples) { return starved_share(samples.series) > notable_share; }

bool has_one_layout(Samples const& samples) {
  return samples.layouts.has_fixed_code() && samples.clock != ClockKind::gpu;
}

}  // namespace benchdock::host
