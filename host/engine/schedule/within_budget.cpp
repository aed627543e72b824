// After the first looks, each unsettled group gets time in proportion to its chance of a change.
#include "engine/schedule/within_budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Shares of the time that is left when measuring begins.
constexpr double first_looks_share = 0.5;
constexpr double visit_share = 0.002;

/// Returns the time that is kept for a round that overruns, and for saving and showing the results.
Seconds spare_of(Seconds whole) { return std::min(0.01 * whole + Seconds(0.2), 0.2 * whole); }

std::vector<Pending*> looked_at(Workload& workload) {
  auto groups = workload.unfinished();
  std::erase_if(groups, [](Pending const* pending) {
    return !pending->measurement || pending->measurement->rounds() == 0;
  });
  return groups;
}

class BudgetedRun {
 public:
  BudgetedRun(Workload& workload, Runner const& runner, Clock::time_point deadline)
      : workload_(workload), runner_(runner), deadline_(deadline) {}

  void run() {
    look_at_each();
    while (visit_most_urgent()) {
    }
    workload_.for_each(looked_at(workload_), [&](Pending& pending, Bench& bench) {
      // A visit that is over still takes the rounds that other groups have run for this one too.
      if (!run_key(*pending.group).empty())
        pending.measurement->measure(bench.launcher, {runner_.now(), runner_.now()});
      finish(pending, bench);
    });
  }

 private:
  /// Each look gets an equal part of what is left for them, so one that overruns costs all the
  /// later ones a little.
  void look_at_each() {
    auto const groups = workload_.unfinished();
    auto const end = time_after(runner_.now(), first_looks_share * whole_);
    std::atomic<std::size_t> looks = 0;
    workload_.for_each(groups, [&](Pending& pending, Bench& bench) {
      auto const now = runner_.now();
      if (now >= deadline_) return;
      auto const width = pending.runs_alone ? 1 : workload_.width();
      auto const turns = std::max(1.0, static_cast<double>(groups.size() - looks) / width);
      visit(pending, bench, {time_after(now, Seconds(end - now) / turns), end_of_sampling(), true});
      ++looks;
    });
  }

  /// Returns false if there is no group for which a further round would fit.
  bool visit_most_urgent() {
    auto groups = looked_at(workload_);
    auto const end = end_of_sampling(groups.size());
    std::erase_if(groups, [&](Pending const* pending) {
      return time_after(runner_.now(), pending->measurement->expected_round_time()) >= end;
    });
    if (groups.empty()) return false;
    std::ranges::stable_sort(groups, std::greater(), &Pending::urgency);
    bool const runs_alone = groups.front()->runs_alone;
    std::erase_if(groups,
                  [&](Pending const* pending) { return pending->runs_alone != runs_alone; });
    groups.resize(std::min(groups.size(), runs_alone ? 1 : workload_.width()));

    constexpr Seconds shortest_visit(0.5);
    auto const length = std::max(visit_share * whole_, shortest_visit);
    workload_.for_each(groups, [&](Pending& pending, Bench& bench) {
      visit(pending, bench, {std::min(time_after(runner_.now(), length), end), end});
    });
    return true;
  }

  void visit(Pending& pending, Bench& bench, Visit const& stretch) {
    auto& measurement = *pending.measurement;
    measurement.measure(bench.launcher, stretch);
    auto const used = std::max(measurement.time_used().count(), 1e-9);
    pending.urgency = measurement.chance_of_change() / used;
    if (measurement.is_settled()) finish(pending, bench);
  }

  void finish(Pending& pending, Bench& bench) {
    auto const began = runner_.now();
    workload_.finish(pending, bench);
    std::scoped_lock const lock(mutex_);
    finishing_ += runner_.now() - began;
    ++finished_;
  }

  /// Finishing takes time where a group has further workers, such as for its latency.
  Clock::time_point end_of_sampling(std::size_t unfinished = 0) {
    std::scoped_lock const lock(mutex_);
    auto const each = finishing_ / std::max<std::size_t>(finished_, 1);
    return time_after(deadline_, -spare_of(whole_) - each * unfinished / workload_.width());
  }

  Workload& workload_;
  Runner const& runner_;
  Clock::time_point deadline_;
  Seconds whole_ = deadline_ - runner_.now();
  std::mutex mutex_;
  Seconds finishing_{};
  std::size_t finished_ = 0;
};

}  // namespace

void measure_within_budget(Workload& workload, Bench& bench, Clock::time_point deadline) {
  auto const& runner = bench.launcher.runner();
  bench.launcher.observer().on_budget(deadline - runner.now());
  try {
    BudgetedRun(workload, runner, deadline).run();
  } catch (Stopped const&) {
    if (runner.now() < deadline) throw;
    // The deadline has cut a worker off. Every whole round still counts.
    for (auto* const pending : looked_at(workload)) workload.finish(*pending, bench);
  }
  std::size_t missed = 0;
  bool lacks_look = false;
  for (auto const* const pending : workload.unfinished()) {
    missed += pending->group->members.size();
    lacks_look = lacks_look || !pending->measurement || pending->measurement->rounds() == 0;
  }
  if (missed == 0) return;
  throw std::runtime_error(fmt::format(
      "the budget ran out before {} {}; raise it, select fewer, or resume the run",
      lacks_look ? "the first look at" : "the end of the audit of", count_of(missed, "instance")));
}

}  // namespace benchdock::host
