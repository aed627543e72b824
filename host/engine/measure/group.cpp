// Runs a group's rounds of fresh workers, splitting a round into batches if it exceeds the memory.
#include "engine/measure/group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/assemble.hpp"
#include "engine/measure/active_workers.hpp"
#include "engine/measure/allocations.hpp"
#include "engine/measure/budget.hpp"
#include "engine/measure/child_tasks.hpp"
#include "engine/measure/layouts.hpp"
#include "engine/measure/single_start.hpp"
#include "model/layouts.hpp"
#include "support/machine.hpp"

namespace benchdock::host {

/// One attempt to measure or check a group. If a reused worker fails, an earlier instance may be to
/// blame, so the caller makes a second attempt without reusing workers.
class GroupRun {
 public:
  GroupRun(Group const& group, Launcher& launcher, bool reuses_workers)
      : group_(group),
        settings_(*group.settings),
        launcher_(launcher),
        reuses_workers_(reuses_workers),
        samples_(group.members.size()) {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      samples_[i].kind = kind_of(*launcher.plugins_of(group.members[i]).front());
      members_.push_back({group.members[i], samples_[i], IterationCalibrator(settings_)});
    }
    // All the workers use one NUMA node, or a member with nearer memory would look like faster
    // code.
    node_ = runner_.memory_node_of(choose_cpu(allowed_, runner_, random_));
    std::ranges::copy_if(allowed_, std::inserter(near_, near_.end()), [&](int cpu) {
      return node_ < 0 || runner_.memory_node_of(cpu) == node_;
    });
  }

  /// Runs rounds until the stopping rule is met, with `time_limit` times the usual time. Returns
  /// false if a reused worker failed.
  bool measure(std::size_t comparisons, double time_limit) {
    auto const sweep = choose_layouts();
    std::vector<double> shares;
    for (; !is_settled_early_; ++round_) {
      auto const used = budget_.share_used(samples_) / time_limit;
      // Only a whole sweep is balanced, so no member stops in the middle of one.
      if (round_ % sweep == 0 || shares.empty())
        shares = next_shares(comparison_of(group_, samples_, comparisons), used < 1);
      for (std::size_t i = 0; i < shares.size(); ++i)
        shares[i] = samples_[i].is_ok() ? shares[i] : 0;
      if (std::ranges::max(shares) == 0) return true;
      launcher_.observer().on_group_progress(
          group_, std::min(used, static_cast<double>(round_) / settings_.processes));
      // All members share one measuring time. It changes each round, so that a periodic cost cannot
      // stay in step with the workers.
      run_round(shares,
                budget_.next_round(samples_, shares.size() - std::ranges::count(shares, 0)) *
                    std::uniform_real_distribution(0.75, 1.25)(random_));
      if (must_start_over_) return false;
      give_up_on_the_sampleless();
      is_settled_early_ = round_ == 0 && settle_from_single_start(group_, comparisons, samples_);
    }
    return true;
  }

  std::vector<Samples> run_extra(std::vector<Samples> const& measured,
                                 std::vector<bool> const& takes_part, ExtraRounds& extra) {
    extra_ = &extra;
    choose_layouts();
    for (std::size_t i = 0; i < members_.size(); ++i) {
      members_[i].has_run = true;
      samples_[i].worker_result.observed = measured[i].worker_result.observed;
    }
    for (; auto const length = extra.length_of(round_); ++round_) {
      std::vector<double> shares(members_.size());
      for (std::size_t i = 0; i < shares.size(); ++i)
        shares[i] = takes_part[i] && samples_[i].is_ok() ? 1 : 0;
      if (std::ranges::max(shares) == 0) break;
      run_round(shares, *length);
    }
    return std::move(samples_);
  }

  std::vector<Samples> const& samples() const { return samples_; }
  Budget const& budget() const { return budget_; }

  std::vector<Samples> finish() {
    for (auto& member : members_) {
      if (!member.samples.is_ok() || !(member.counts_allocations || settings_.allocations))
        continue;
      count_allocations(member.instance, settings_, job_for(member), launcher_, member.samples);
    }
    return std::move(samples_);
  }

  std::optional<std::vector<Samples>> check() {
    for (auto& member : members_) {
      ActiveWorker active{member, session_for(member)};
      auto& session = active.session;
      if (auto const traits = start(session, member); traits && traits->paces_itself) {
        run_paced_check(active);
      } else {
        session.run_slice({.count = 1});
      }
      session.finish();
      if (session.failed_in_reused_worker()) return std::nullopt;
    }
    return std::move(samples_);
  }

 private:
  Session session_for(Member const& member) const {
    return {launcher_, member.instance, member.samples,
            reuses_workers_ ? fmt::format("{} {} {} {}", round_, &member - members_.data(),
                                          member.instance.side, member.instance.impl_plugin)
                            : ""};
  }

  /// Sets each member's use of layouts, and returns the number of rounds in a sweep.
  std::size_t choose_layouts() {
    std::size_t most = 1;
    for (auto& member : members_) {
      if (round_ == 0)
        member.samples.layouts = layout_use_of(member.instance, settings_, launcher_);
      most = std::max(most, member.samples.layouts.count);
    }
    return std::min(most, sweep_length);
  }

  std::optional<Traits> start(Session& session, Member& member) const {
    auto const layouts = member.samples.layouts.count;
    auto side = launcher_.side(member.instance);
    auto job = job_for(member);
    try {
      if (layouts > 1) side = side_in_layout(member.instance, round_ % layouts, launcher_);
      add_child_work(member.instance, settings_, side, launcher_, *job.task);
    } catch (InputError const& error) {
      member.samples.fail(Status::error, error.what());
      return std::nullopt;
    }
    return session.start(job, environment_for(side, settings_), side.finder(), limits_);
  }

  Job job_for(Member& member) const {
    auto task = task_for(member.instance, settings_, runner_);
    task.memory_limit = limits_.memory;
    task.observed = member.samples.worker_result.observed;
    task.runs_trials = !std::exchange(member.has_run, true);
    if (extra_ != nullptr) extra_->adjust(task);
    auto const& side = launcher_.side(member.instance);
    return {.plugins = side.plugin_names(),
            .cpus = {allowed_.begin(), allowed_.end()},
            .memory_node = node_,
            .task = task,
            .folder = side.folder};
  }

  void run_round(std::vector<double> const& shares, Seconds budget) {
    // Workers start in random order, as the order decides which memory the kernel gives to each.
    std::vector<std::size_t> order(members_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    std::erase_if(order, [&](std::size_t i) { return shares[i] == 0; });
    ActiveWorkers workers;
    for (auto const i : order) {
      auto& member = members_[i];
      if (!workers.empty() && !has_room_for(member, workers)) run_batch(workers);
      auto& active = workers.emplace_back(ActiveWorker{member, session_for(member)});
      auto const traits = start(active.session, member);
      if (traits) {
        member.samples.repeats_setup = traits->repeats_setup;
        member.counts_allocations = traits->counts_allocations;
        member.is_threaded = member.is_threaded || traits->is_threaded;
        member.calibrator.begin_worker(*traits, budget * shares[i], order.size() > 1, random_);
        active.length = budget * shares[i];
        // Programs all start at once, but commands wait for their turns.
        if (traits->paces_itself)
          active.pace = member.samples.kind == WorkKind::program ? Pace::setting_up : Pace::paused;
      }
      warm_up(active, turn_rules(), random_);
      if (!active.session.is_open()) continue;
      member.memory = std::max(member.memory, active.session.worker().memory());
      if (extra_ != nullptr) extra_->on_ready(i, active.session.worker(), *traits);
      // Freezing a worker that is being traced is slow, and needless unless it has threads.
      active.is_frozen_between_turns =
          order.size() > 1 && !active.pace && (extra_ == nullptr || member.is_threaded);
      if (active.is_frozen_between_turns) active.session.worker().freeze();
    }
    run_batch(workers);
  }

  bool has_room_for(Member const& member, ActiveWorkers const& workers) {
    // A member that has not run yet is assumed to need as much memory as the largest that has.
    auto const need = std::max(member.memory, member.samples.peak_memory_bytes);
    auto const guess =
        need > 0 ? need : std::ranges::max_element(members_, {}, &Member::memory)->memory;
    auto room = limits_.memory;
    for (auto const& active : workers) room -= active.session.is_open() ? active.member.memory : 0;
    if (guess + guess / 8 <= room) return workers.size() < max_at_once;
    if (!std::exchange(has_warned_of_memory_, true)) {
      samples_.front().warnings.emplace_back(
          "the workers of this comparison do not fit in memory together, so whole workers take "
          "turns, and drift cancels less well");
    }
    return false;
  }

  void run_batch(ActiveWorkers& workers) {
    take_turns(workers, turn_rules(), runner_, random_);
    if (extra_ != nullptr) extra_->on_turns_over();
    std::vector<Turns*> turns;
    for (auto& active : workers) {
      active.session.finish();
      must_start_over_ = must_start_over_ || active.session.failed_in_reused_worker();
      auto& series = active.member.samples.series;
      series.resize(round_ + 1);
      // A program's start, and its search for a count, are what each further round costs.
      if (auto& samples = active.member.samples; samples.kind == WorkKind::program)
        samples.last_start_seconds =
            (samples.wall_seconds - samples.totals.elapsed_ns / 1e9) / series.size();
      if (active.member.calibrator.only_calibrated()) series.back().clear();
      if (active.member.samples.is_ok()) turns.push_back(&series.back());
      if (active.member.calibrator.has_long_turns() && workers.size() > 1 &&
          !std::exchange(has_warned_of_setup_, true)) {
        active.member.samples.warnings.emplace_back(
            "its slow set-up is repeated for each slice, so whole workers take turns, and drift "
            "cancels less well");
      }
    }
    drop_disturbed(turns);
    workers.clear();
  }

  TurnRules turn_rules() const {
    // Only the warm-up shows whether a case uses threads, so without one no worker is pinned.
    return {round_, settings_.warmup == 0 ? Cpus{} : near_,
            [this](Seconds waited) { launcher_.observer().on_waiting(group_, waited); }};
  }

  /// Fails each member that has had ten workers with no samples. A device may drop every sample,
  /// and the run must still end.
  void give_up_on_the_sampleless() {
    constexpr int max_empty_workers = 10;
    for (auto& member : members_) {
      auto& samples = member.samples;
      if (samples.is_ok() && samples.series.size() > round_ && samples.series[round_].empty() &&
          ++member.empty_workers >= max_empty_workers) {
        samples.fail(Status::error,
                     "every sample of ten workers was dropped, such as for a throttled clock");
      }
    }
  }

  static constexpr std::size_t max_at_once = 128;

  Group const& group_;
  Settings const& settings_;
  Launcher& launcher_;
  Runner& runner_ = launcher_.runner();
  bool reuses_workers_;
  ExtraRounds* extra_ = nullptr;
  std::vector<Samples> samples_;
  std::vector<Member> members_;
  std::mt19937_64 random_{runner_.draw_seed()};
  Limits limits_ = limits_for(settings_, runner_);
  Cpus allowed_ = settings_.cpus.empty() ? runner_.allowed_cpus() : settings_.cpus;
  Cpus near_;
  int node_ = -1;
  std::size_t round_ = 0;
  Budget budget_{settings_};
  bool must_start_over_ = false;
  bool is_settled_early_ = false;
  bool has_warned_of_memory_ = false;
  bool has_warned_of_setup_ = false;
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
  return GroupRun(group, launcher, true).run_extra(measured, takes_part, extra);
}

std::vector<Samples> check_group(Group const& group, Launcher& launcher) {
  launcher.prepare_for(group);
  auto samples = GroupRun(group, launcher, true).check();
  return samples ? std::move(*samples) : *GroupRun(group, launcher, false).check();
}

}  // namespace benchdock::host
