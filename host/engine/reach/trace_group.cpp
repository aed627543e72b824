// Every member has a short trace. A candidate that seems unchanged then has as many processes, and
// as long a run, as a measurement would give it, unless nothing is left that it could reach.
#include "engine/reach/trace_group.hpp"

#include <deque>
#include <ranges>

#include "engine/measure/allowance.hpp"
#include "engine/measure/group.hpp"
#include "engine/work/command_work.hpp"
#include "engine/work/printout_work.hpp"

namespace benchdock::host {
namespace {

/// A short trace runs for this share of `time`, unless one iteration with its set-up takes longer
/// than the next.
constexpr double short_share = 0.01;
constexpr double slow_share = 0.05;
/// A path that only some processes take is sought in this many, as long as they start quickly.
constexpr int max_processes = 8;
/// A long trace has to make up for its stops, and for sharing the machine with others.
constexpr double long_margin = 1.2;
/// A trace with more calls than this does too little work to stand for a long run.
constexpr std::size_t max_calls_in_a_second = 10'000;

Samples without_times(Samples const& traced) {
  Samples samples{.kind = traced.kind,
                  .worker_result = traced.worker_result,
                  .exit_codes = traced.exit_codes,
                  .peak_is_shared = true,
                  .wall_seconds = traced.wall_seconds};
  samples.add_counters(traced.worker_result);
  samples.current.run = traced.current.run;
  return samples;
}

class GroupTracer {
 public:
  GroupTracer(Group const& group, SideChanges& changes, TraceBench& bench,
              Clock::time_point deadline)
      : group_(group), changes_(changes), launcher_(bench.launcher), deadline_(deadline) {
    for (auto const& instance : group.members)
      traced_.emplace_back(instance, settings_, bench, changes.folder_of(instance.side));
  }

  GroupReach trace() {
    using enum GroupReach::Outcome;
    trace_briefly();
    for (std::size_t i = 1; i < traced_.size() && is_sound(); ++i)
      reach_.members[i].is_unchanged = stays_unreached(i);
    reach_.outcome = !is_sound() ? spoilt : traced;
    if (std::ranges::any_of(traced_, [](TracedMember const& member) {
          return member.samples().is_ok() && !member.trace().has_begun;
        }))
      reach_.outcome = refused;
    take_samples();
    if (reach_.outcome == traced) check_answers();
    fail_if_mixed_up();
    for (std::size_t i = 0; i < traced_.size(); ++i) {
      auto& member = reach_.members[i];
      member.is_unchanged = member.is_unchanged && reach_.outcome == traced;
      if (group_.members[i].side > 0) changes_.note_run(group_.members[i].side, traced_[i].trace());
    }
    if (std::ranges::count(reach_.members, false, &MemberReach::is_unchanged) > 1 ||
        traced_.size() == 1)
      std::ranges::for_each(traced_, &TracedMember::forget_worker);
    return std::move(reach_);
  }

 private:
  Subject subject(std::size_t member) const {
    return {group_.members[member], settings_, launcher_};
  }
  bool is_late() const { return launcher_.runner().now() >= deadline_; }

  bool is_sound() const {
    return std::ranges::none_of(traced_, [&](TracedMember const& member) {
      auto const& result = member.samples().worker_result;
      // A case may skip because others have taken the memory or the GPU.
      return (launcher_.lane() ? result.status != Status::ok : is_failure(result.status)) ||
             result.collision == Collision::seen;
    });
  }

  /// The first member shows whether the others can afford more than one iteration.
  void trace_briefly() {
    traced_.front().run_once();
    bool const is_slow =
        Seconds(traced_.front().samples().wall_seconds) > slow_share * settings_.time;
    for (auto& member : traced_ | std::views::drop(group_.members.front().side == 0 ? 1 : 0)) {
      if (!is_slow) member.run_for(short_share * settings_.time);
      if (is_slow && &member != &traced_.front()) member.run_once();
    }
  }

  bool is_reached(std::size_t member) {
    auto& found = reach_.members[member].reached_by;
    found = changes_.reached_by(subject(member), {&traced_[0].trace(), &traced_[member].trace()});
    return !found.empty() || !traced_[0].samples().is_ok() || !traced_[member].samples().is_ok();
  }

  bool stays_unreached(std::size_t member) {
    auto const& baseline = group_.members.front();
    auto const& candidate = group_.members[member];
    if (baseline.side != 0 || is_reached(member) || baseline.params != candidate.params ||
        baseline.paths != candidate.paths)
      return false;
    if (!changes_.has_more_to_reach(subject(member))) return true;
    auto& traced = traced_[member];
    for (int processes = 1; processes < max_processes && !is_late() &&
                            Seconds(traced.samples().wall_seconds) < long_run_ / 2;
         ++processes)
      traced.run_for(short_share * settings_.time);
    // An interpreter does not look for a module that its side lacks.
    bool const needs_both = !launcher_.script_of(candidate).empty();
    return !is_reached(member) && run_long(traced) && (!needs_both || run_long(traced_[0])) &&
           !is_reached(member);
  }

  /// Returns whether the member has had a run that meets whatever a long run would.
  bool run_long(TracedMember& traced) const {
    constexpr int max_tries = 3;
    if (traced.work().abilities().long_run_cost == 0 || settings_.iterations) {
      if (traced.samples().slices == 0) traced.run_for(short_share * settings_.time);
      return true;
    }
    auto const calls = traced.trace().file_calls;
    Seconds longest{};
    // A program may be given too small a count at first, or may not take one at all.
    for (int tries = 0; tries < max_tries && longest < long_run_; ++tries) {
      if (is_late()) return false;
      auto const length = traced.run_for(long_margin * long_run_, RunKind::long_run);
      if (length < long_margin * std::exchange(longest, length)) break;
    }
    return traced.trace().file_calls <= calls + max_calls_in_a_second * long_run_.count();
  }

  void take_samples() {
    for (std::size_t i = 0; i < traced_.size(); ++i)
      reach_.members[i].samples = without_times(traced_[i].samples());
  }

  /// The audit of an op's implementation has workers of its own. Whatever is wrong here is
  /// measured, and so reported as usual.
  void check_answers() {
    if (std::ranges::none_of(reach_.members, &MemberReach::is_unchanged)) return;
    std::vector<Samples> checked;
    if (group_.members.front().impl_plugin.empty()) {
      for (auto const& member : reach_.members) checked.push_back(member.samples);
    } else {
      auto own = launcher_.for_lane(std::nullopt);
      checked = check_group(group_, own);
    }
    compare_outputs(group_, checked);
    if (std::ranges::all_of(checked, &Samples::is_ok)) return;
    for (auto& member : reach_.members) member.is_unchanged = false;
  }

  /// All members fail, since a failure of the baseline alone would pass the gate.
  void fail_if_mixed_up() {
    for (std::size_t i = 0; i < traced_.size(); ++i) {
      auto const message = changes_.find_mix_up(subject(i), traced_[i]);
      if (!message) continue;
      reach_.outcome = GroupReach::Outcome::mixed_up;
      for (auto& member : reach_.members) member.samples.fail(Status::error, *message);
    }
  }

  Group const& group_;
  Settings const& settings_ = *group_.settings;
  SideChanges& changes_;
  Launcher& launcher_;
  Clock::time_point deadline_;
  Seconds long_run_ = Allowance(settings_, 2).long_run();
  std::deque<TracedMember> traced_;
  GroupReach reach_{.members = std::vector<MemberReach>(group_.members.size())};
};

}  // namespace

GroupReach trace_group(Group const& group, SideChanges& changes, TraceBench& bench,
                       Clock::time_point deadline) {
  return GroupTracer(group, changes, bench, deadline).trace();
}

GroupReach reach_by_same_runs(Group const& group, GroupReach traced, Launcher const& launcher) {
  if (traced.outcome != GroupReach::Outcome::traced) return traced;
  bool are_all_ok = true;
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    auto& samples = traced.members[i].samples;
    Samples own{.kind = samples.kind, .wall_seconds = samples.wall_seconds};
    add_part_of(samples.current.run, group.members[i],
                *launcher.plugins_of(group.members[i]).front(), own);
    samples = without_times(own);
    are_all_ok = are_all_ok && own.is_ok();
  }
  // Whatever is wrong is measured, and so reported as usual.
  for (auto& member : traced.members) member.is_unchanged = member.is_unchanged && are_all_ok;
  return traced;
}

}  // namespace benchdock::host
