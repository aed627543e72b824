// Runs a group's rounds until the stopping rule is met or the time is up.
#include "engine/measure/group.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/assemble.hpp"
#include "engine/measure/allowance.hpp"
#include "engine/measure/long_runs.hpp"
#include "engine/measure/single_start.hpp"
#include "engine/measure/suspects.hpp"
#include "support/text.hpp"

namespace benchdock::host {

/// One attempt to measure a group. If it shows that precautions are needed, there is another.
class GroupRun {
 public:
  GroupRun(Group const& group, std::size_t comparisons, Launcher& launcher, Precautions precautions,
           std::shared_ptr<OpInputs> inputs)
      : group_(group),
        comparisons_(comparisons),
        runner_(launcher.runner()),
        observer_(launcher.observer()),
        rounds_(group, launcher, precautions, nullptr, Scrutiny::full, std::move(inputs)) {}

  /// Returns false if the group must start over.
  bool measure(Visit const& visit) {
    for (auto end = visit.deadline;; end = std::min(visit.end, visit.deadline)) {
      auto const used = share_used(visit);
      bool const wants_round = choose_members(patience(used, visit));
      if (wants_round && visit.end == Visit::never) tell_time_left();
      observer_.on_group_progress(group_,
                                  std::min({used, static_cast<double>(round_) / fewest_, 1.0}));
      Seconds const left = end - runner_.now();
      bool const is_free = wants_round && rounds_.is_free(round_, shares_);
      if (!is_free && visit.is_first_look) {
        // A first look is cut short only if even the shortest workers would not fit.
        if (!wants_round || round_ >= fewest_ || (round_ > 0 && left < round_overhead_))
          return true;
        Seconds const each = Seconds(visit.end - runner_.now()) / (fewest_ - round_);
        if (!run_round((each - round_overhead_) / workers())) return false;
      } else if (!is_free && is_time_for_long_run() && left >= long_round_time()) {
        if (!run_long_round()) return false;
      } else if (is_free || (wants_round && left >= round_time_)) {
        if (!run_round()) return false;
      } else {
        return true;
      }
    }
  }

  /// Without its long run, a group may hide a change as well as one that has not been measured at
  /// all. A long run that has disagreed has all but shown one.
  double chance_of_change() const {
    auto const chance = host::chance_of_change(comparison());
    if (!long_runs_.is_due()) return chance;
    return long_runs_.rounds() > 0 ? 1 : std::max(chance, prior_chance);
  }

  SequentialComparison comparison() const { return comparison_of(group_, samples_, comparisons_); }
  Seconds allowance() const { return allowance_.total(samples_); }
  Seconds time_used() const { return allowance() * allowance_.share_used(samples_); }
  bool is_settled() const { return !shares_.empty() && workers() == 0 && !long_runs_.is_due(); }
  std::size_t round() const { return round_; }
  Seconds round_time() const { return workers() > 0 ? round_time_ : long_round_time(); }
  RoundRunner& rounds() { return rounds_; }

 private:
  /// Further rounds would only repeat the same layouts.
  static constexpr std::size_t max_rounds = 2000;

  std::size_t workers() const { return shares_.size() - std::ranges::count(shares_, 0); }

  /// Returns the share of its limit that the group has used. The next round's imports count too.
  double share_used(Visit const& visit) const {
    if (visit.end != Visit::never) return static_cast<double>(round_) / max_rounds;
    return allowance_.share_used(samples_) + rounds_.cost_of_loading(round_) / allowance();
  }

  /// Returns how many rounds a verdict that is at stake may still get.
  double rounds_at_stake(Stake stake) const {
    return allowance_.rounds_at_stake(stake, samples_, round_, long_runs_.have_taken_over());
  }

  Patience patience(double share_used, Visit const& visit) const {
    if (share_used < 1) return Patience::while_unsure;
    if (visit.end != Visit::never || rounds_at_stake(Stake::leaning) > 0)
      return Patience::while_at_stake;
    return rounds_at_stake(Stake::pressing) > 0 ? Patience::while_pressing : Patience::none;
  }

  /// A group that takes far longer than `time` says so, at ever longer intervals.
  void tell_time_left() {
    Seconds const spent = runner_.now() - began_;
    if (spent < next_notice_) return;
    next_notice_ = 2 * spent;
    auto const rounds =
        std::max(rounds_at_stake(Stake::pressing), static_cast<double>(fewest_) - round_);
    observer_.on_notice(
        fmt::format("{}: {} in {:.0f} s; the rest takes up to about {:.0f} s", group_.name,
                    count_of(round_, "round"), spent.count(),
                    (std::ceil(std::max(rounds, 1.0) / sweep_) * sweep_ * round_time_).count()));
  }

  /// Sets each member's share of the next round, and returns whether there is such a round.
  bool choose_members(Patience patience) {
    // Only a whole sweep is balanced, so no member stops in the middle of one.
    if (round_ % sweep_ == 0 || shares_.empty()) shares_ = next_shares(comparison(), patience);
    for (std::size_t i = 0; i < shares_.size(); ++i)
      shares_[i] = samples_[i].is_ok() && !is_settled_early_ ? shares_[i] : 0;
    return workers() > 0;
  }

  Seconds long_round_time() const {
    auto const length = long_runs_.length() * rounds_.abilities().long_run_cost;
    return round_overhead_ + length * std::ranges::count_if(samples_, &Samples::is_ok);
  }

  /// The long run may replace the short rounds, so it does not wait for the last of them. But a
  /// likely change gets short rounds first, for as long as the long one would take.
  bool is_time_for_long_run() const {
    if (!long_runs_.is_due() || workers() == 0) return long_runs_.is_due();
    return round_ >= fewest_ && (time_used() >= long_round_time() ||
                                 host::chance_of_change(comparison()) <= prior_chance);
  }

  bool run_long_round() {
    auto const began = runner_.now();
    if (!long_runs_.run_next(comparison())) return false;
    if (long_runs_.have_taken_over()) {
      round_ = long_runs_.rounds();
      round_time_ = runner_.now() - began;
      shares_.clear();
    }
    return true;
  }

  /// The workers measure for at most `longest`, unless that is too short to use.
  bool run_round(Seconds longest = Seconds::max()) {
    bool const is_long = long_runs_.have_taken_over();
    auto const length =
        is_long ? long_runs_.length() : allowance_.next_round(samples_, workers(), longest);
    // No member's workers may be too short to meet its rare costs.
    for (auto& share : shares_) share = is_long ? std::ceil(share) : share;
    rounds_.link_layouts(round_, shares_);
    auto const began = runner_.now();
    if (!rounds_.run(round_, shares_, length, is_long ? RunKind::long_run : RunKind::usual))
      return false;
    round_time_ = runner_.now() - began + rounds_.time_spared();
    round_overhead_ = std::max(Seconds{}, round_time_ - length * workers());
    give_up_on_the_sampleless();
    is_settled_early_ = round_ == 0 && settle_from_single_start(group_, comparisons_, samples_);
    // The one start has been spread over as many rounds as it had repetitions.
    for (auto const& samples : samples_)
      round_ = is_settled_early_ ? std::max(round_, samples.series.size()) : round_;
    ++round_;
    long_runs_.waive_if_needless();
    return true;
  }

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
  std::size_t comparisons_;
  Runner& runner_;
  Observer& observer_;
  RoundRunner rounds_;
  std::size_t sweep_ = rounds_.choose_layouts();
  std::size_t fewest_ = (settings_.processes + sweep_ - 1) / sweep_ * sweep_;  // for a verdict
  std::vector<Samples>& samples_ = rounds_.samples();
  std::vector<int> empty_workers_ = std::vector<int>(samples_.size());
  std::vector<double> shares_;
  std::size_t round_ = 0;
  Allowance allowance_{settings_, samples_.size(), group_.time_share};
  LongRuns long_runs_{group_, allowance_.long_run(), rounds_};
  Seconds round_time_{};      // of the latest round
  Seconds round_overhead_{};  // the part of it that was not given to measuring
  Clock::time_point began_ = runner_.now();
  Seconds next_notice_ = std::max(Seconds(10), 10 * settings_.time);
  bool is_settled_early_ = false;
};

GroupMeasurement::GroupMeasurement(Group const& group, std::size_t comparisons, Launcher& launcher)
    : GroupMeasurement(group, comparisons, launcher, Precautions::for_metrics(group, launcher),
                       std::make_shared<OpInputs>(group)) {}

GroupMeasurement::GroupMeasurement(Group const& group, std::size_t comparisons, Launcher& launcher,
                                   Precautions precautions, std::shared_ptr<OpInputs> inputs)
    : group_(group),
      comparisons_(comparisons),
      inputs_(std::move(inputs)),
      run_(std::make_unique<GroupRun>(group, comparisons, launcher, precautions, inputs_)) {}

GroupMeasurement::~GroupMeasurement() = default;

void GroupMeasurement::measure(Launcher& launcher, Visit const& visit) {
  launcher.prepare_for(group_);
  run_->rounds().move_to(launcher);
  while (!run_->measure(visit))
    run_ = std::make_unique<GroupRun>(group_, comparisons_, launcher,
                                      run_->rounds().precautions_needed(), inputs_);
}

bool GroupMeasurement::is_settled() const { return run_->is_settled(); }
bool GroupMeasurement::has_suspect() const {
  return std::ranges::any_of(run_->rounds().samples(), Auditor::doubts);
}
double GroupMeasurement::chance_of_change() const { return run_->chance_of_change(); }
Seconds GroupMeasurement::time_used() const { return run_->time_used(); }
std::size_t GroupMeasurement::rounds() const { return run_->round(); }
Seconds GroupMeasurement::expected_round_time() const { return run_->round_time(); }

void GroupMeasurement::finish(Launcher& launcher) {
  launcher.prepare_for(group_);
  auto& rounds = run_->rounds();
  rounds.move_to(launcher);
  rounds.end_sampling();
  confirm_suspicions(rounds, run_->round(), *group_.settings);
}

std::vector<Samples> GroupMeasurement::samples() const {
  return run_->rounds().judged_samples(run_->round());
}

std::vector<Samples> run_extra_rounds(Group const& group, std::vector<Samples> const& measured,
                                      std::vector<double> const& wanted, Launcher& launcher,
                                      ExtraRounds& extra) {
  RoundRunner rounds(group, launcher, Precautions::taken_in(measured), &extra);
  auto& samples = rounds.samples();
  rounds.choose_layouts();
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i].worker_result.observed = measured[i].worker_result.observed;
  for (std::size_t round = 0; auto const length = extra.length_of(round, samples); ++round) {
    std::vector<double> shares(samples.size());
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = samples[i].is_ok() ? wanted[i] : 0;
    if (std::ranges::max(shares) == 0) break;
    rounds.run(round, shares, *length, extra.kind());
  }
  return std::move(samples);
}

std::vector<Samples> check_group(Group const& group, Launcher& launcher) {
  launcher.prepare_for(group);
  for (Precautions precautions;;) {
    RoundRunner rounds(group, launcher, precautions);
    if (rounds.check()) return std::move(rounds.samples());
    precautions = rounds.precautions_needed();
  }
}

}  // namespace benchdock::host
