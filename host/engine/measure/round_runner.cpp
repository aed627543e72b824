// A round is split into batches if its workers do not fit together, in memory or on a GPU.
#include "engine/measure/round_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/measure/allocations.hpp"
#include "engine/measure/child_tasks.hpp"
#include "engine/measure/layouts.hpp"
#include "model/layouts.hpp"
#include "stats/turns.hpp"
#include "support/error.hpp"

namespace benchdock::host {

RoundRunner::RoundRunner(Group const& group, Launcher& launcher, bool reuses_workers,
                         ExtraRounds* extra)
    : group_(group),
      settings_(*group.settings),
      launcher_(&launcher),
      reuses_workers_(reuses_workers),
      extra_(extra),
      samples_(group.members.size()) {
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    samples_[i].kind = kind_of(*launcher.plugins_of(group.members[i]).front());
    members_.push_back({group.members[i], samples_[i], IterationCalibrator(settings_)});
    if (auto excuse = launcher.excuse_of(group.members[i]))
      samples_[i].worker_result = std::move(*excuse);
  }
  move_to(launcher);
}

void RoundRunner::move_to(Launcher& launcher) {
  launcher_ = &launcher;
  auditor_.move_to(launcher);
  // All the workers of a round use one NUMA node, or a member with nearer memory would look like
  // faster code.
  if (auto const& lane = launcher.lane()) {
    near_ = {lane->cpu};
    node_ = runner_.memory_node_of(lane->cpu);
  } else if (near_.size() <= 1) {
    node_ = runner_.memory_node_of(choose_cpu(allowed_, runner_, random_));
    near_ = allowed_;
    std::erase_if(near_,
                  [&](int cpu) { return node_ >= 0 && runner_.memory_node_of(cpu) != node_; });
  }
}

/// The calls of one worker share its luck, so a few workers can make honest code look bad. A
/// suspect gets further workers, of which only the audited calls are kept.
void RoundRunner::confirm_suspicions() {
  constexpr int further_workers = 8;
  constexpr double share_for_each = 0.01;
  std::vector<double> shares;
  std::ranges::transform(samples_, std::back_inserter(shares), &Auditor::suspects);
  if (std::ranges::max(shares) == 0) return;
  auto measured = samples_;
  reuses_workers_ = false;
  for (int i = 0; i < further_workers; ++i) {
    run(round_ + 1, shares, share_for_each * settings_.time);
    for (std::size_t j = 0; j < shares.size(); ++j) shares[j] = samples_[j].is_ok() ? shares[j] : 0;
    if (std::ranges::max(shares) == 0) break;
  }
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    measured[i].audited = samples_[i].audited;
    if (samples_[i].is_ok()) samples_[i] = std::move(measured[i]);
  }
}

bool RoundRunner::has_suspect() const { return std::ranges::any_of(samples_, Auditor::suspects); }

void RoundRunner::finish() {
  is_finishing_ = true;
  kind_ = RunKind::usual;
  confirm_suspicions();
  for (auto& member : members_) {
    if (!member.samples.is_ok() || !(member.counts_allocations || settings_.allocations)) continue;
    count_allocations(member.instance, settings_, job_for(member), *launcher_, member.samples);
  }
}

std::vector<Samples> RoundRunner::judged_samples(std::size_t rounds) const {
  std::vector<Samples> all;
  for (auto const& member : members_) {
    auto& samples = all.emplace_back(member.samples);
    samples.series.resize(std::min(rounds, samples.series.size()));
    Auditor::judge_costs(samples, true);
    // Only a single thread's waiting is seen in full, and taken off its time.
    if (auto const warning = throttling_warning(throttling_);
        warning && (member.is_threaded || samples.kind != WorkKind::plugin))
      samples.warnings.push_back(*warning);
  }
  return all;
}

/// Only running a case shows whether it has threads, uses a GPU, or needs much memory.
void RoundRunner::require_fit_for_lane() const {
  auto const& lane = launcher_->lane();
  if (!lane || extra_ != nullptr || is_finishing_) return;
  auto const is_gpu_driver = [](LoadedFile const& file) {
    return Path(file.path).filename().string().starts_with("libcuda.so");
  };
  std::int64_t most_memory = 0;
  for (auto const& member : members_) {
    auto const& result = member.samples.worker_result;
    // One that has failed or skipped may have found the GPU taken by another lane.
    if (member.is_threaded || result.observed.is_threaded || member.holds_gpu ||
        std::ranges::any_of(result.files, is_gpu_driver))
      throw NeedsWholeMachine();
    most_memory = std::max({most_memory, member.memory, member.samples.peak_memory_bytes});
  }
  if (std::cmp_greater(most_memory * members_.size() * lane->count, limits_.memory))
    throw NeedsWholeMachine();
}

std::optional<std::vector<Samples>> RoundRunner::check() {
  for (auto& member : members_) {
    if (!member.samples.is_ok()) continue;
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
  audit_members(true);
  return std::move(samples_);
}

/// The examination follows the first round, so that the plainer checks of that round speak first.
void RoundRunner::audit_members(bool is_first_round) {
  for (auto& member : members_) {
    if (is_first_round && member.samples.is_ok())
      auditor_.examine(member.instance, job_for(member), member.samples);
    Auditor::judge_costs(member.samples, false);
  }
}

std::string RoundRunner::reuse_key(Member const& member, std::size_t round) const {
  if (!reuses_workers_) return {};
  auto const& instance = member.instance;
  auto const script = launcher_->script_of(instance);
  if (script.empty())
    return fmt::format("{} {} {} {}", round, &member - members_.data(), instance.side,
                       instance.impl_plugin);
  // A script's worker serves it in any case and at any place in a group, to spare its imports.
  auto const earlier = std::count_if(members_.data(), &member, [&](Member const& other) {
    return other.instance.side == instance.side && launcher_->script_of(other.instance) == script;
  });
  return fmt::format("{}{} {} {} {}", script_key_prefix, round, earlier, instance.side, script);
}

Session RoundRunner::session_for(Member const& member) const {
  return {*launcher_, member.instance, member.samples, reuse_key(member, round_)};
}

Seconds RoundRunner::cost_of_loading(std::size_t round) const {
  Seconds cost{};
  for (auto const& member : members_) {
    if (member.samples.is_ok())
      cost += launcher_->cost_of_loading(member.instance, reuse_key(member, round));
  }
  return cost;
}

std::size_t RoundRunner::choose_layouts() {
  std::size_t most = 1;
  for (auto& member : members_) {
    member.samples.layouts = layout_use_of(member.instance, settings_, *launcher_);
    most = std::max(most, member.samples.layouts.count);
  }
  return std::min(most, sweep_length);
}

std::optional<Traits> RoundRunner::start(Session& session, Member& member) {
  auto const layouts = member.samples.layouts.count;
  auto setup = launcher_->setup(member.instance);
  auto job = job_for(member);
  try {
    if (layouts > 1) setup = setup_in_layout(member.instance, round_ % layouts, *launcher_);
    add_child_work(member.instance, settings_, setup, *launcher_, *job.task);
    if (extra_ == nullptr) auditor_.complete(member.instance, job, member.samples);
  } catch (InputError const& error) {
    member.samples.fail(Status::error, error.what());
    return std::nullopt;
  }
  return session.start(job, environment_for(setup, settings_), setup.finder(),
                       limits_for(member.instance, limits_));
}

Job RoundRunner::job_for(Member& member) const {
  auto task = task_for(member.instance, settings_, runner_);
  task.memory_limit = limits_.memory;
  task.observed = member.samples.worker_result.observed;
  task.runs_trials = !std::exchange(member.has_run, true) && extra_ == nullptr;
  task.runs_one_loop = kind_ == RunKind::long_run;
  if (extra_ != nullptr) extra_->adjust(task);
  auto const& setup = launcher_->setup(member.instance);
  // On a lane, the first worker sets up with all the CPUs in sight. Code that sizes its thread pool
  // by them would otherwise pass for single-threaded.
  auto const& cpus = launcher_->lane() && round_ > 0 ? near_ : allowed_;
  return {.plugins = setup.plugin_names(),
          .cpus = {cpus.begin(), cpus.end()},
          .memory_node = node_,
          .task = task,
          .folder = setup.folder};
}

bool RoundRunner::run(std::size_t round, std::vector<double> const& shares, Seconds length,
                      RunKind kind) {
  round_ = round;
  kind_ = kind;
  auditor_.begin_round();
  auto const throttling = runner_.throttling();
  // Workers start in random order, as the order decides which memory the kernel gives to each.
  std::vector<std::size_t> order(members_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random_);
  std::erase_if(order, [&](std::size_t i) { return shares[i] == 0; });
  // All members share one measuring time. It changes each round, so that a periodic cost cannot
  // stay in step with the workers. A long run is never shortened, and the first is often the last.
  auto const stretch = std::uniform_real_distribution(0.75, 1.25)(random_);
  auto const budget = length * (kind == RunKind::usual ? stretch : round == 0 ? 1 : stretch + 0.25);
  ActiveWorkers workers;
  for (auto const i : order) {
    if (!workers.empty() && !has_room_for(members_[i], workers)) run_batch(workers);
    add_beside_gpu_users(workers, i, budget * shares[i], order.size() > 1);
  }
  run_batch(workers);
  require_fit_for_lane();
  auto const after = runner_.throttling();
  throttling_.periods += after.periods - throttling.periods;
  throttling_.throttled += after.throttled - throttling.throttled;
  if (extra_ == nullptr && !must_start_over_) audit_members(!has_samples_);
  has_samples_ = true;
  return !must_start_over_;
}

/// Starts the member's worker, and warms it up.
void RoundRunner::add_worker(ActiveWorkers& workers, std::size_t index, Seconds length,
                             bool has_rivals) {
  auto& member = members_[index];
  auto& active = workers.emplace_back(ActiveWorker{member, session_for(member)});
  auto const traits = start(active.session, member);
  if (!traits) return;
  member.samples.repeats_setup = traits->repeats_setup;
  member.counts_allocations = traits->counts_allocations;
  member.is_threaded = member.is_threaded || traits->is_threaded;
  member.holds_gpu = traits->holds_gpu;
  require_fit_for_lane();
  member.calibrator.begin_worker(*traits, length, has_rivals, random_, kind_);
  active.length = length;
  // Programs all start at once, but commands wait for their turns.
  if (traits->paces_itself)
    active.pace = member.samples.kind == WorkKind::program ? Pace::setting_up : Pace::paused;
  warm_up(active, turn_rules(), random_);
  if (!active.session.is_open()) return;
  member.memory = std::max(member.memory, active.session.worker().memory());
  require_fit_for_lane();
  if (extra_ != nullptr) extra_->on_ready(index, active.session.worker(), *traits);
  // Freezing a worker that is being traced is slow, and needless unless it has threads.
  active.is_frozen_between_turns =
      has_rivals && !active.pace && (extra_ == nullptr || member.is_threaded);
  if (active.is_frozen_between_turns) active.session.worker().freeze();
}

/// A stopped worker keeps its share of a GPU, and an exclusive one keeps all of it. So a worker
/// that cannot start beside such a one gets another try, once the others have finished.
void RoundRunner::add_beside_gpu_users(ActiveWorkers& workers, std::size_t index, Seconds length,
                                       bool has_rivals) {
  auto const holds_gpu = [](ActiveWorker const& active) { return active.session.holds_gpu(); };
  if (gpu_is_full_ && std::ranges::any_of(workers, holds_gpu)) run_batch(workers);
  if (std::ranges::none_of(workers, holds_gpu))
    return add_worker(workers, index, length, has_rivals);

  auto& member = members_[index];
  auto before = std::pair(member.samples, member.has_run);
  add_worker(workers, index, length, has_rivals);
  auto const status = member.samples.worker_result.status;
  if (status != Status::skipped && status != Status::error && status != Status::crashed) return;
  workers.pop_back();
  std::tie(member.samples, member.has_run) = std::move(before);
  run_batch(workers);
  add_worker(workers, index, length, has_rivals);
  if (!member.samples.is_ok()) return;
  gpu_is_full_ = true;
  member.samples.warnings.emplace_back(
      "the workers of this comparison cannot share the GPU, so whole workers take turns, and drift "
      "cancels less well");
}

bool RoundRunner::has_room_for(Member const& member, ActiveWorkers const& workers) {
  constexpr std::size_t max_at_once = 128;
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

void RoundRunner::run_batch(ActiveWorkers& workers) {
  take_turns(workers, turn_rules(), runner_, random_);
  if (extra_ != nullptr) extra_->on_turns_over();
  std::vector<Turns*> turns;
  for (auto& active : workers) {
    active.session.finish();
    must_start_over_ = must_start_over_ || active.session.failed_in_reused_worker();
    auto& series = active.member.samples.series;
    series.resize(round_ + 1);
    // A program's start, and its search for a count, are what each further round costs.
    if (auto& samples = active.member.samples;
        samples.kind == WorkKind::program && kind_ == RunKind::usual)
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
  // The slice that holds a rare cost is long, and so the likeliest to have been disturbed.
  if (kind_ == RunKind::usual) drop_disturbed(turns);
  workers.clear();
}

TurnRules RoundRunner::turn_rules() const {
  // Only the warm-up shows whether a case uses threads, so without one no worker is pinned.
  return {round_, settings_.warmup == 0 ? Cpus{} : near_, launcher_->lane().has_value(),
          [this](Seconds waited) { launcher_->observer().on_waiting(group_, waited); }};
}

}  // namespace benchdock::host
