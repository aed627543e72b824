// Chooses which active worker runs next and on which CPU, and records the slice that it measures.
#include "engine/measure/active_workers.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// While this object lives, it pins the supervisor to the workers' CPU, so that the CPU never goes
/// idle between two turns.
class SupervisorPin {
 public:
  SupervisorPin(Runner& runner, int cpu) : runner_(runner) { runner_.set_affinity({cpu}); }
  SupervisorPin(SupervisorPin const&) = delete;
  SupervisorPin& operator=(SupervisorPin const&) = delete;
  ~SupervisorPin() { runner_.set_affinity(before_); }

 private:
  Runner& runner_;
  Cpus before_ = runner_.allowed_cpus();
};

/// Runs one slice in the worker. The slice becomes a sample unless the worker was warming up, was
/// suspended, or turned out to use threads while it was pinned to one CPU.
void take_turn(ActiveWorker& active, std::size_t round, int cpu, std::mt19937_64& random) {
  auto& member = active.member;
  bool const is_timed = member.calibrator.is_warm();
  auto grant = member.calibrator.next(random);
  grant.cpu = member.is_threaded ? -1 : cpu;
  auto slice = active.session.run_slice(grant);
  if (!slice) return;
  bool const was_held_back = is_threaded(*slice) && grant.cpu >= 0;
  member.is_threaded = member.is_threaded || is_threaded(*slice);
  if (active.session.worker().was_suspended()) {
    slice->elapsed_ns = slice->time_ns = std::min(slice->elapsed_ns, slice->thread_cpu_ns);
    slice->rewarm_elapsed_ns = 0;
  } else if (is_timed && !was_held_back) {
    member.samples.add_slice(round, grant, *slice);
  }
  member.calibrator.record(grant, *slice);
}

}  // namespace

int choose_cpu(Cpus const& cpus, Runner const& runner, std::mt19937_64& random) {
  // Prefer the supervisor's current CPU, as the scheduler will have chosen a free one for it.
  auto const here = runner.current_cpu();
  return cpus.contains(here) ? here
                             : *std::next(cpus.begin(), static_cast<int>(random() % cpus.size()));
}

void warm_up(ActiveWorker& active, TurnRules const& rules, std::mt19937_64& random) {
  while (active.session.is_open() && !active.member.calibrator.is_warm())
    take_turn(active, rules.round, -1, random);
}

void take_turns(ActiveWorkers& workers, TurnRules const& rules, Runner& runner,
                std::mt19937_64& random) {
  auto const cpu = rules.cpus.empty() ? -1 : choose_cpu(rules.cpus, runner, random);
  std::optional<SupervisorPin> pin;
  if (cpu >= 0 && std::ranges::none_of(workers, [](ActiveWorker const& active) {
        return active.member.is_threaded;
      })) {
    pin.emplace(runner, cpu);
  }

  // The worker with the least progress goes next, with up to one slice of random jitter. All the
  // workers' slices therefore spread over the same stretch of time.
  auto const draw = [&](ActiveWorker& active) {
    auto const& calibrator = active.member.calibrator;
    active.next_turn =
        !active.session.is_open() || calibrator.is_done()
            ? std::numeric_limits<double>::infinity()
            : calibrator.progress() + calibrator.step() * std::uniform_real_distribution()(random);
  };
  std::ranges::for_each(workers, draw);
  while (true) {
    auto& active = *std::ranges::min_element(workers, {}, &ActiveWorker::next_turn);
    if (std::isinf(active.next_turn)) return;
    take_turn(active, rules.round, cpu, random);
    if (active.session.is_open() && workers.size() > 1) active.session.worker().freeze();
    draw(active);
  }
}

}  // namespace benchdock::host
