// Chooses which active worker runs next and on which CPU.
#include "engine/measure/active_workers.hpp"

#include <algorithm>
#include <cmath>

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

bool is_setting_up(ActiveWorker const& active) {
  return active.session.is_open() && active.member.pacer->standing().is_setting_up;
}

bool is_done(ActiveWorker const& active) {
  return !active.session.is_open() || active.member.pacer->standing().is_done;
}

}  // namespace

int choose_cpu(Cpus const& cpus, Runner const& runner, std::mt19937_64& random) {
  // Prefer the supervisor's current CPU, as the scheduler will have chosen a free one for it.
  auto const here = runner.current_cpu();
  return cpus.contains(here) ? here
                             : *std::next(cpus.begin(), static_cast<int>(random() % cpus.size()));
}

void take_turns(ActiveWorkers& workers, TurnRules const& rules, Runner& runner,
                std::mt19937_64& random) {
  auto const cpu = rules.cpus.empty() ? -1 : choose_cpu(rules.cpus, runner, random);
  std::optional<SupervisorPin> pin;
  if (cpu >= 0 && !rules.is_on_lane &&
      std::ranges::none_of(workers, [](ActiveWorker const& active) {
        return active.member.pacer->needs_all_cpus();
      })) {
    pin.emplace(runner, cpu);
  }

  // The worker with the least progress goes next, with up to one slice of random jitter. All the
  // workers' slices therefore spread over the same stretch of time.
  auto const draw = [&](ActiveWorker& active) {
    auto const standing = active.member.pacer->standing();
    auto const jitter = std::uniform_real_distribution()(random);
    active.next_turn = is_done(active) ? std::numeric_limits<double>::infinity()
                                       : standing.progress + standing.step * jitter;
  };
  std::ranges::for_each(workers, draw);
  for (int place = 1;; ++place) {
    // Nothing is timed while a program sets up, but all that set up do so at once.
    for (std::optional<Clock::time_point> began; std::ranges::any_of(workers, is_setting_up);) {
      if (!began) began = runner.now();
      for (auto& active : workers) {
        if (is_setting_up(active))
          active.member.pacer->take_turn(active.session, place, cpu, random);
      }
      rules.on_waiting(runner.now() - *began);
    }
    auto& active = *std::ranges::min_element(workers, {}, &ActiveWorker::next_turn);
    if (std::isinf(active.next_turn)) return;
    if (!is_done(active)) active.member.pacer->take_turn(active.session, place, cpu, random);
    if (active.session.is_open()) active.member.pacer->rest(active.session);
    draw(active);
  }
}

}  // namespace benchdock::host
