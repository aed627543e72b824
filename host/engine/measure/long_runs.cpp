// A long round is an ordinary round, whose turns go into a series of their own.
#include "engine/measure/long_runs.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/layouts.hpp"
#include "stats/rare_costs.hpp"

namespace benchdock::host {

LongRuns::LongRuns(Group const& group, Seconds length, RoundRunner& rounds)
    : threshold_(group.settings->threshold), length_(length), rounds_(rounds) {
  // A fixed count is all that the user wants measured.
  for (auto& samples : samples_)
    samples.lacks_long_run = group.seeks_rare_costs && rounds.abilities().long_run_cost > 0 &&
                             !group.settings->iterations;
}

bool LongRuns::is_due() const {
  auto ok = samples_ | std::views::filter(&Samples::is_ok);
  return std::ranges::distance(ok) > 1 && std::ranges::any_of(ok, &Samples::lacks_long_run);
}

void LongRuns::waive_if_needless() {
  auto const has_long_slices = [&](Samples const& samples) {
    // The elapsed time may hold a set-up, and a manual clock may report any time.
    Nanoseconds const timed(std::min(samples.totals.time_ns, samples.totals.elapsed_ns));
    return !samples.is_ok() || (samples.slices > 0 && timed >= samples.slices * length_);
  };
  if (std::ranges::all_of(samples_, has_long_slices)) mark_checked();
}

/// A rare cost can only put an also-ran further behind, unless the fastest member has one too. So
/// the also-rans are left out for as long as the fastest keeps its pace.
bool LongRuns::run_next(SequentialComparison const& comparison) {
  auto const reference = reference_of(comparison).value_or(0);
  auto before = comparison.policy.is_gate ? std::optional(samples_[reference]) : std::nullopt;
  std::vector<double> shares(samples_.size());
  for (std::size_t i = 0; i < shares.size(); ++i)
    shares[i] =
        samples_[i].is_ok() && (needs_also_rans_ || !is_also_ran(comparison, reference, i)) ? 1 : 0;
  swap_series();
  try {
    if (!rounds_.run(count_, shares, length_, RunKind::long_run)) return false;
  } catch (...) {
    swap_series();  // A run that is cut off is still judged by its short rounds.
    throw;
  }
  swap_series();
  ++count_;

  auto& baseline = samples_[reference];
  // A baseline's failure passes the gate, so it must not erase what the short rounds have shown.
  if (before && !baseline.is_ok()) {
    before->failed_long_run = true;
    before->warnings.push_back("it failed in a long run: " + baseline.worker_result.message);
    baseline = std::move(*before);
    mark_checked();
    return true;
  }
  for (std::size_t i = 0; i < samples_.size() && baseline.is_ok(); ++i) {
    if (agrees_[i] = agrees_[i] || i == reference || !samples_[i].is_ok(); agrees_[i]) continue;
    if (shares[i] == 0) {
      needs_also_rans_ = !keeps_its_pace({baseline.series, series_[reference]});
      agrees_[i] = !needs_also_rans_;
      continue;
    }
    auto const gap = gap_of_long_runs(
        {baseline.series, series_[reference]}, {samples_[i].series, series_[i]},
        common_layouts(baseline.layouts.count, samples_[i].layouts.count), threshold_);
    agrees_[i] = gap != Gap::real;
    samples_[i].long_run_agrees = gap == Gap::none;
  }
  bool const all_agree = std::ranges::count(agrees_, false) == 0;
  // Those that were left out are compared in any further round that they take part in.
  for (std::size_t i = 0; i < shares.size(); ++i) agrees_[i] = agrees_[i] && shares[i] > 0;
  have_taken_over_ = !all_agree && count_ == rounds_to_take_over;
  if (have_taken_over_) swap_series();
  if (all_agree || have_taken_over_) mark_checked();
  return true;
}

void LongRuns::swap_series() {
  for (std::size_t i = 0; i < samples_.size(); ++i) std::swap(samples_[i].series, series_[i]);
}

void LongRuns::mark_checked() {
  for (auto& samples : samples_) samples.lacks_long_run = false;
}

}  // namespace benchdock::host
