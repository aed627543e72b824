// Runs a group's rounds until the stopping rule is met or the time is up.
#include "engine/measure/group.hpp"

#include <algorithm>

#include "analysis/assemble.hpp"
#include "engine/measure/budget.hpp"
#include "engine/measure/round_runner.hpp"
#include "engine/measure/single_start.hpp"

namespace benchdock::host {

/// One attempt to measure a group. If a reused worker fails, an earlier instance may be to
/// blame, so the caller makes a second attempt without reusing workers.
class GroupRun {
 public:
  GroupRun(Group const& group, Launcher& launcher, bool reuses_workers)
      : group_(group), launcher_(launcher), rounds_(group, launcher, reuses_workers) {}

  /// Runs rounds until the stopping rule is met, with `time_limit` times the usual time. Returns
  /// false if a reused worker failed.
  bool measure(std::size_t comparisons, double time_limit) {
    auto const sweep = rounds_.choose_layouts();
    std::vector<double> shares;
    for (; !is_settled_early_; ++round_) {
      // A round is not begun if its imports alone would use up the time.
      auto const used =
          (budget_.share_used(samples_) + rounds_.cost_of_loading(round_) / allowance()) /
          time_limit;
      // Only a whole sweep is balanced, so no member stops in the middle of one.
      if (round_ % sweep == 0 || shares.empty())
        shares = next_shares(comparison_of(group_, samples_, comparisons), used < 1);
      for (std::size_t i = 0; i < shares.size(); ++i)
        shares[i] = samples_[i].is_ok() ? shares[i] : 0;
      if (std::ranges::max(shares) == 0) return true;
      launcher_.observer().on_group_progress(
          group_, std::min(used, static_cast<double>(round_) / settings_.processes));
      auto const length =
          budget_.next_round(samples_, shares.size() - std::ranges::count(shares, 0));
      if (!rounds_.run(round_, shares, length)) return false;
      give_up_on_the_sampleless();
      is_settled_early_ = round_ == 0 && settle_from_single_start(group_, comparisons, samples_);
    }
    return true;
  }

  std::vector<Samples> const& samples() const { return samples_; }
  Budget const& budget() const { return budget_; }

  std::vector<Samples> finish() { return rounds_.finish(); }

 private:
  Seconds allowance() const { return budget_.allowance(samples_); }

  /// Fails each member that has had ten workers with no samples. A device may drop every sample,
  /// and the run must still end.
  void give_up_on_the_sampleless() {
    constexpr int max_empty_workers = 10;
    for (auto& samples : samples_) {
      if (samples.is_ok() && samples.series.size() > round_ && samples.series[round_].empty() &&
          ++empty_workers_[&samples - samples_.data()] >= max_empty_workers) {
        samples.fail(Status::error,
                     "every sample of ten workers was dropped, such as for a throttled clock");
      }
    }
  }

  Group const& group_;
  Settings const& settings_ = *group_.settings;
  Launcher& launcher_;
  RoundRunner rounds_;
  std::vector<Samples>& samples_ = rounds_.samples();
  std::vector<int> empty_workers_ = std::vector<int>(samples_.size());
  std::size_t round_ = 0;
  Budget budget_{settings_, samples_.size()};
  bool is_settled_early_ = false;
};

GroupMeasurement::GroupMeasurement(Group const& group, std::size_t comparisons, Launcher& launcher)
    : group_(group),
      comparisons_(comparisons),
      launcher_(launcher),
      run_(std::make_unique<GroupRun>(group, launcher, true)) {}

GroupMeasurement::~GroupMeasurement() = default;

void GroupMeasurement::measure(Seconds extra) {
  launcher_.prepare_for(group_);
  auto const time_limit =
      extra > Seconds{} ? run_->budget().share_used(run_->samples()) + extra / allowance() : 1;
  if (run_->measure(comparisons_, time_limit)) return;
  run_ = std::make_unique<GroupRun>(group_, launcher_, false);
  run_->measure(comparisons_, time_limit);
}

bool GroupMeasurement::is_in_doubt() const {
  auto const comparison = comparison_of(group_, run_->samples(), comparisons_);
  return comparison.is_gate && looks_slower(comparison);
}

Seconds GroupMeasurement::allowance() const { return run_->budget().allowance(run_->samples()); }

Seconds GroupMeasurement::time_used() const {
  return allowance() * run_->budget().share_used(run_->samples());
}

std::vector<Samples> GroupMeasurement::finish() { return run_->finish(); }

std::vector<Samples> run_extra_rounds(Group const& group, std::vector<Samples> const& measured,
                                      std::vector<bool> const& takes_part, Launcher& launcher,
                                      ExtraRounds& extra) {
  RoundRunner rounds(group, launcher, true, &extra);
  auto& samples = rounds.samples();
  rounds.choose_layouts();
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i].worker_result.observed = measured[i].worker_result.observed;
  for (std::size_t round = 0; auto const length = extra.length_of(round); ++round) {
    std::vector<double> shares(samples.size());
    for (std::size_t i = 0; i < shares.size(); ++i)
      shares[i] = takes_part[i] && samples[i].is_ok() ? 1 : 0;
    if (std::ranges::max(shares) == 0) break;
    rounds.run(round, shares, *length);
  }
  return std::move(samples);
}

std::vector<Samples> check_group(Group const& group, Launcher& launcher) {
  launcher.prepare_for(group);
  auto samples = RoundRunner(group, launcher, true).check();
  return samples ? std::move(*samples) : *RoundRunner(group, launcher, false).check();
}

}  // namespace benchdock::host
