// The workers of one round, as they take turns slice by slice.
#pragma once

#include <functional>
#include <list>

#include "engine/work/work.hpp"
#include "support/machine.hpp"

namespace benchdock::host {

/// One instance of a group, with what has been learnt from its workers so far.
struct Member {
  Instance const& instance;
  Samples& samples;
  Work const& work;
  std::unique_ptr<Pacer> pacer;
  std::int64_t memory = 0;  // the most bytes that any of its workers has held
  bool holds_gpu = false;
  bool has_run = false;
};

/// A member's worker in this round.
struct ActiveWorker {
  Member& member;
  Session session;
  double next_turn = 0;
};

using ActiveWorkers = std::list<ActiveWorker>;

/// How the workers of one round take their turns.
struct TurnRules {
  /// The CPUs to choose from. All workers without threads share the chosen one. If the set is
  /// empty, no worker is pinned.
  Cpus cpus;
  bool is_on_lane = false;  // the supervisor's thread is pinned already
  /// Is called again and again while a program sets up, with how long that has taken.
  std::function<void(Seconds)> on_waiting;
};

/// Returns the supervisor's current CPU if that is among `cpus`, and otherwise a random one of
/// them.
int choose_cpu(Cpus const& cpus, Runner const& runner, std::mt19937_64& random);

/// Lets the workers take turns until each has used its measuring time or its session has ended.
void take_turns(ActiveWorkers& workers, TurnRules const& rules, Runner& runner,
                std::mt19937_64& random);

}  // namespace benchdock::host
