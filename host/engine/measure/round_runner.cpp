// A round is split into batches if its workers may not all be alive together.
#include "engine/measure/round_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/wanted_metrics.hpp"
#include "engine/measure/layouts.hpp"
#include "engine/schedule/lanes.hpp"
#include "engine/schedule/placement.hpp"
#include "model/layouts.hpp"
#include "stats/turns.hpp"
#include "support/error.hpp"
#include "support/preload.hpp"

namespace benchdock::host {

RoundRunner::RoundRunner(Group const& group, Launcher& launcher, Precautions precautions,
                         ExtraRounds* extra, Scrutiny scrutiny, std::shared_ptr<OpInputs> inputs)
    : group_(group),
      settings_(*group.settings),
      launcher_(&launcher),
      taken_(precautions),
      extra_(extra),
      auditor_(group, launcher, scrutiny,
               inputs ? std::move(inputs) : std::make_shared<OpInputs>(group)),
      samples_(group.members.size()) {
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    auto const& work = work_of(group.members[i], launcher);
    samples_[i].kept_apart_for = precautions.keeps_apart_for;
    samples_[i].had_fresh_workers = precautions.uses_fresh_workers;
    samples_[i].kind = work.abilities().kind;
    members_.push_back({group.members[i], samples_[i], work, work.pacer(settings_, samples_[i])});
    if (auto excuse = launcher.excuse_of(group.members[i]))
      samples_[i].worker_result = std::move(*excuse);
  }
  if (precautions.keeps_apart_for != Collision::none) launcher.retire_idle_workers();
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

void RoundRunner::end_sampling() {
  is_sampling_ = false;
  taken_.uses_fresh_workers = needed_.uses_fresh_workers = true;
}

std::vector<Samples> RoundRunner::judged_samples(std::size_t rounds) const {
  std::vector<Samples> all;
  for (auto const& member : members_) {
    auto& samples = all.emplace_back(member.samples);
    samples.series.resize(std::min(rounds, samples.series.size()));
    Auditor::judge_costs(samples, true);
    // Only a single thread's waiting is seen in full, and taken off its time.
    if (auto const warning = throttling_warning(throttling_);
        warning && (member.pacer->needs_all_cpus() || !abilities().runs_in_worker))
      samples.warnings.push_back(*warning);
  }
  return all;
}

void RoundRunner::require_fit_for_lane() const {
  if (auto const& lane = launcher_->lane();
      lane && is_sampling_ && !admission_.may_overlap(members_.size() * lane->count))
    throw NeedsWholeMachine();
}

void RoundRunner::finish_session(Session& session, Member const& member) {
  session.finish();
  if (session.failed_in_reused_worker()) needed_.uses_fresh_workers = true;
  if (auto const collision = member.samples.worker_result.collision;
      needed_.keeps_apart_for == Collision::none &&
      (collision == Collision::seen || (collision == Collision::possible && members_.size() > 1)))
    // A reused worker may keep a program alive, and with it the file or the port.
    needed_ = {true, collision, needed_.rotating};
}

RoundSharing RoundRunner::sharing_of(std::size_t round, std::vector<double> const& shares,
                                     RunKind kind) {
  // A profile is taken from outside, of a worker that is alive.
  bool const is_profiled = extra_ != nullptr && kind == RunKind::usual;
  std::vector<Member*> sharers;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (shares[i] > 0 && !is_profiled) sharers.push_back(&members_[i]);
  }
  return {group_, sharers, round, kind, *launcher_};
}

bool RoundRunner::check() {
  only_checks_ = true;
  std::vector<double> shares;
  std::ranges::transform(samples_, std::back_inserter(shares), &Samples::is_ok);
  auto sharing = sharing_of(round_, shares, kind_);
  for (auto& member : members_) {
    if (!member.samples.is_ok() || !sharing.needs_worker(member)) continue;
    auto session = session_for(member);
    if (start(session, member)) member.pacer->run_once(session);
    finish_session(session, member);
    if (needed_ != taken_) return false;
  }
  sharing.hand_out();
  audit_members(true);
  return true;
}

/// The examination follows the first round, so that the plainer checks of that round speak first.
void RoundRunner::audit_members(bool is_first_round) {
  if (is_first_round) examine_members();
  for (auto& samples : samples_) Auditor::judge_costs(samples, false);
}

/// Nothing is timed meanwhile, so the workers may run on all the cores at once.
void RoundRunner::examine_members() {
  std::vector<Examination> examinations;
  bool has_script = false;
  for (auto& member : members_) {
    if (!member.samples.is_ok() || !auditor_.audits(member.instance)) continue;
    examinations.push_back(auditor_.prepare_examination(
        member.instance, job_for(member, launcher_->setup(member.instance)), member.samples));
    has_script = has_script || !launcher_->script_of(member.instance).empty();
  }
  if (examinations.empty()) return;
  // The first runs alone, and leaves a slow reference's answers for the others.
  auditor_.examine(examinations.front(), *launcher_);
  auto const others = std::span(examinations).subspan(1);
  auto const cpus = choose_lane_cpus(allowed_, others.size(), runner_);
  // A script's worker is kept for the whole run, to spare its imports, and a lane's would not be.
  if (cpus.size() < 2 || has_script || launcher_->lane() || !admission_.may_overlap(cpus.size())) {
    for (auto const& examination : others) auditor_.examine(examination, *launcher_);
    return;
  }
  Lanes lanes(cpus, *launcher_);
  lanes.for_each(others.size(), [&](std::size_t index, Bench& bench) {
    auditor_.examine(others[index], bench.launcher);
  });
}

std::string RoundRunner::reuse_key(Member const& member, std::size_t round) const {
  if (taken_.uses_fresh_workers) return {};
  auto const& instance = member.instance;
  auto const script = launcher_->script_of(instance);
  char const* const purpose = kind_ == RunKind::counting ? " counting" : "";
  if (script.empty())
    return fmt::format("{} {} {} {}{}", round, &member - members_.data(), instance.side,
                       instance.impl_plugin, purpose);
  // A script's worker serves it in any case and at any place in a group, to spare its imports.
  auto const earlier = std::count_if(members_.data(), &member, [&](Member const& other) {
    return other.instance.side == instance.side && launcher_->script_of(other.instance) == script;
  });
  return fmt::format("{}{} {} {} {}{}", script_key_prefix, round, earlier, instance.side, script,
                     purpose);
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
    if (member.samples.is_ok() && settings_.layouts != 1)
      link_layouts_of(member.instance, sweep_length, *launcher_);
    member.samples.layouts = layout_use_of(member.instance, settings_, *launcher_);
    most = std::max(most, member.samples.layouts.count);
  }
  return std::min(most, sweep_length);
}

void RoundRunner::link_layouts(std::size_t round, std::vector<double> const& shares) {
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (shares[i] > 0 && round < samples_[i].layouts.count)
      link_layouts_of(members_[i].instance, round + 1, *launcher_);
  }
}

std::optional<Traits> RoundRunner::start(Session& session, Member& member) {
  auto const layouts = member.samples.layouts.count;
  auto setup = launcher_->setup(member.instance);
  Job job;
  try {
    if (layouts > 1) setup = setup_in_layout(member.instance, round_ % layouts, *launcher_);
    job = job_for(member, setup);
    bool const is_first_round = extra_ == nullptr && !has_samples_ && !only_checks_;
    if (taken_.rotating == Rotating::to_be_tested ? is_first_round
                                                  : taken_.rotating == Rotating::yes)
      auditor_.offer_inputs(member.instance, job, taken_.rotating == Rotating::yes);
    if (extra_ == nullptr) auditor_.complete(member.instance, job, member.samples);
  } catch (InputError const& error) {
    member.samples.fail(Status::error, error.what());
    return std::nullopt;
  }
  return session.start(job, variables_for(setup), setup.finder(),
                       limits_for(member.instance, limits_));
}

Environment RoundRunner::variables_for(WorkerSetup const& setup) const {
  auto variables = environment_for(setup, settings_);
  if (kind_ != RunKind::counting) return variables;
  prepend_to(variables, "LD_PRELOAD", preload_name("count_allocations.so"));
  // AddressSanitizer otherwise refuses to run behind the counter.
  prepend_to(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  variables["BENCHDOCK_COUNTS_ALLOCATIONS"] = "1";  // for a loader
  return variables;
}

Job RoundRunner::job_for(Member& member, WorkerSetup const& setup) const {
  Occasion occasion{.kind = kind_,
                    .limits = limits_,
                    .runs_trials = !std::exchange(member.has_run, true) && extra_ == nullptr,
                    .reads_peak_memory = wants(group_, "peak_memory"),
                    .observed = member.samples.worker_result.observed};
  if (extra_ != nullptr) extra_->adjust(occasion);
  // On a lane, the first worker sets up with all the CPUs in sight. Code that sizes its thread pool
  // by them would otherwise pass for single-threaded.
  auto const& cpus = launcher_->lane() && round_ > 0 ? near_ : allowed_;
  return {.plugins = setup.plugin_names(),
          .cpus = {cpus.begin(), cpus.end()},
          .memory_node = node_,
          .task = member.work.task({member.instance, settings_, *launcher_}, setup, occasion),
          .folder = setup.folder};
}

bool RoundRunner::run(std::size_t round, std::vector<double> const& shares, Seconds length,
                      RunKind kind) {
  round_ = round;
  kind_ = kind;
  auditor_.begin_round();
  for (auto& samples : samples_) samples.begin_round(round);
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
  auto sharing = sharing_of(round, shares, kind);
  ActiveWorkers workers;
  for (auto const i : order) {
    if (!sharing.needs_worker(members_[i])) continue;
    if (!admission_.admits(members_[i], workers)) run_batch(workers);
    add_beside_gpu_users(workers, members_[i],
                         {round, budget * shares[i], kind, order.size() > 1, extra_ != nullptr});
  }
  if (!workers.empty()) run_batch(workers);
  time_spared_ = sharing.hand_out();
  require_fit_for_lane();
  auto const after = runner_.throttling();
  throttling_.periods += after.periods - throttling.periods;
  throttling_.throttled += after.throttled - throttling.throttled;
  if (extra_ == nullptr && needed_ == taken_) audit_members(!has_samples_);
  // One that has been caught remembering its answers has no say.
  if (!has_samples_ && std::ranges::any_of(samples_, [](Samples const& of) {
        return of.is_ok() && of.worker_result.needs_rotation && !Auditor::suspects(of);
      }))
    needed_.rotating = Rotating::yes;
  has_samples_ = true;
  return needed_ == taken_;
}

/// Starts the member's worker, and warms it up.
void RoundRunner::add_worker(ActiveWorkers& workers, Member& member, Stint const& stint) {
  auto& session = workers.emplace_back(ActiveWorker{member, session_for(member)}).session;
  auto const traits = start(session, member);
  if (!traits) return;
  member.samples.counts_allocations = traits->counts_allocations;
  member.holds_gpu = traits->holds_gpu;
  require_fit_for_lane();
  member.pacer->warm_up(session, *traits, stint, random_);
  if (!session.is_open()) return;
  member.memory = std::max(member.memory, session.worker().memory());
  require_fit_for_lane();
  if (extra_ != nullptr) extra_->on_ready(&member - members_.data(), session.worker(), *traits);
  member.pacer->rest(session);
}

/// A stopped worker keeps its share of a GPU, and an exclusive one keeps all of it. So a worker
/// that cannot start beside such a one gets another try, once the others have finished.
void RoundRunner::add_beside_gpu_users(ActiveWorkers& workers, Member& member, Stint const& stint) {
  if (!any_holds_gpu(workers)) return add_worker(workers, member, stint);
  auto before = std::pair(member.samples, member.has_run);
  add_worker(workers, member, stint);
  auto const status = member.samples.worker_result.status;
  if (status != Status::skipped && status != Status::error && status != Status::crashed) return;
  workers.pop_back();
  std::tie(member.samples, member.has_run) = std::move(before);
  run_batch(workers);
  add_worker(workers, member, stint);
  if (member.samples.is_ok()) admission_.note_full_gpu(member);
}

void RoundRunner::run_batch(ActiveWorkers& workers) {
  // Only the warm-up shows whether a case uses threads, so without one no worker is pinned.
  take_turns(workers,
             {settings_.warmup == 0 ? Cpus{} : near_, launcher_->lane().has_value(),
              [this](Seconds waited) { launcher_->observer().on_waiting(group_, waited); }},
             runner_, random_);
  if (extra_ != nullptr) extra_->on_turns_over();
  std::vector<Turns*> turns;
  for (auto& [member, session, next_turn] : workers) {
    finish_session(session, member);
    member.samples.series.resize(round_ + 1);
    member.pacer->end_stint();
    if (member.samples.is_ok()) turns.push_back(&member.samples.series.back());
  }
  // The slice that holds a rare cost is long, and so the likeliest to have been disturbed.
  if (kind_ == RunKind::usual) drop_disturbed(turns);
  workers.clear();
}

}  // namespace benchdock::host
