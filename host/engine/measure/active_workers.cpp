// Chooses which active worker runs next and on which CPU, and records the slice that it measures.
#include "engine/measure/active_workers.hpp"

#include <algorithm>
#include <cmath>

#include "stats/stalls.hpp"

namespace benchdock::host {
namespace {

/// While this object lives, it pins the supervisor to the workers' CPU, so that the CPU never goes
/// idle between two turns.
class SupervisorPin {
 public:
  SupervisorPin(Runner& runner, int cpu) : runner_(runner) { runner_.set_affinity({cpu}); }
  SupervisorPin(SupervisorPin const&) = delete;
  SupervisorPin& operator=(SupervisorPin const&) = delete;
  ~SupervisorPin() { runner_.set_affinity(runner_.allowed_cpus()); }

 private:
  Runner& runner_;
};

/// When a turn is taken: see Turn::place.
struct Moment {
  std::size_t round = 0;
  int place = 0;
};

/// Runs one slice in the worker. The slice becomes a sample unless the worker was warming up, was
/// suspended, or turned out to use threads while it was pinned to one CPU.
void take_turn(ActiveWorker& active, Moment moment, int cpu, std::mt19937_64& random) {
  auto& member = active.member;
  bool const is_timed = member.calibrator.is_warm();
  auto grant = member.calibrator.next(random);
  grant.cpu = member.is_threaded ? -1 : cpu;
  grant.is_warm_up = is_timed ? 0 : 1;
  auto slice = active.session.run_slice(grant);
  if (!slice) return;
  bool const was_held_back = is_threaded(*slice) && grant.cpu >= 0;
  member.is_threaded = member.is_threaded || is_threaded(*slice);
  if (active.session.worker().was_suspended()) {
    slice->elapsed_ns = slice->time_ns = std::min(slice->elapsed_ns, slice->thread_cpu_ns);
    slice->rewarm_elapsed_ns = 0;
  } else if (is_timed && !was_held_back) {
    add_slice(member.samples, moment.round, grant, *slice, moment.place);
  }
  member.calibrator.record(grant, *slice);
}

/// Lets a worker that paces itself go on until its program is paused or is setting up.
void take_paced_turn(ActiveWorker& active, Moment moment, int cpu) {
  Grant const grant{.count = 1, .cpu = cpu, .length_ns = Nanoseconds(active.length).count()};
  do {
    auto const slice = active.session.run_slice(grant);
    active.pace = slice ? pace_of(*slice) : Pace::done;
    if (!slice) return;
    active.progress = slice->progress;
    // A program reports its own time, which a suspension of the worker does not change.
    auto& samples = active.member.samples;
    if (slice->iterations > 0 &&
        (samples.kind == WorkKind::program || !active.session.worker().was_suspended()))
      add_slice(samples, moment.round, {.count = std::llround(slice->iterations)}, *slice,
                moment.place);
  } while (active.pace == Pace::keeps_turn);
}

/// Nothing is timed while a program sets up, but all that set up do so at once.
void wait_for_setups(ActiveWorkers& workers, TurnRules const& rules, Moment moment, int cpu,
                     Runner const& runner) {
  auto const is_setting_up = [](ActiveWorker const& active) {
    return active.pace == Pace::setting_up;
  };
  if (std::ranges::none_of(workers, is_setting_up)) return;
  for (auto const began = runner.now(); std::ranges::any_of(workers, is_setting_up);) {
    for (auto& active : workers) {
      if (is_setting_up(active)) take_paced_turn(active, moment, cpu);
    }
    rules.on_waiting(runner.now() - began);
  }
}

}  // namespace

void run_paced_check(ActiveWorker& active) {
  while (active.pace != Pace::done) {
    auto const slice = active.session.run_slice({.count = 1});
    active.pace = slice ? pace_of(*slice) : Pace::done;
  }
}

int choose_cpu(Cpus const& cpus, Runner const& runner, std::mt19937_64& random) {
  // Prefer the supervisor's current CPU, as the scheduler will have chosen a free one for it.
  auto const here = runner.current_cpu();
  return cpus.contains(here) ? here
                             : *std::next(cpus.begin(), static_cast<int>(random() % cpus.size()));
}

void warm_up(ActiveWorker& active, TurnRules const& rules, std::mt19937_64& random) {
  while (active.session.is_open() && !active.pace && !active.member.calibrator.is_warm())
    take_turn(active, {rules.round}, -1, random);
}

void take_turns(ActiveWorkers& workers, TurnRules const& rules, Runner& runner,
                std::mt19937_64& random) {
  auto const cpu = rules.cpus.empty() ? -1 : choose_cpu(rules.cpus, runner, random);
  std::optional<SupervisorPin> pin;
  if (cpu >= 0 && !rules.is_on_lane &&
      std::ranges::none_of(workers,
                           [](ActiveWorker const& active) { return active.member.is_threaded; })) {
    pin.emplace(runner, cpu);
  }

  // The worker with the least progress goes next, with up to one slice of random jitter. All the
  // workers' slices therefore spread over the same stretch of time.
  auto const draw = [&](ActiveWorker& active) {
    constexpr double paced_step = 0.02;
    auto const& calibrator = active.member.calibrator;
    auto const jitter = std::uniform_real_distribution()(random);
    bool const is_done = !active.session.is_open() ||
                         (active.pace ? active.pace == Pace::done : calibrator.is_done());
    active.next_turn = is_done       ? std::numeric_limits<double>::infinity()
                       : active.pace ? active.progress + paced_step * jitter
                                     : calibrator.progress() + calibrator.step() * jitter;
  };
  std::ranges::for_each(workers, draw);
  for (Moment moment{rules.round, 1};; ++moment.place) {
    wait_for_setups(workers, rules, moment, cpu, runner);
    auto& active = *std::ranges::min_element(workers, {}, &ActiveWorker::next_turn);
    if (std::isinf(active.next_turn)) return;
    if (!active.pace) {
      take_turn(active, moment, cpu, random);
      if (active.session.is_open() && active.is_frozen_between_turns)
        active.session.worker().freeze();
    } else if (active.pace != Pace::done) {
      take_paced_turn(active, moment, cpu);
    }
    draw(active);
  }
}

}  // namespace benchdock::host
