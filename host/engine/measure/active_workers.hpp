// The workers of one round, as they take turns slice by slice.
#pragma once

#include <list>

#include "engine/measure/calibration.hpp"
#include "engine/measure/session.hpp"
#include "support/machine.hpp"

namespace benchdock::host {

/// An instance, and what its workers have shown so far.
struct Member {
  Instance const& instance;
  Samples& samples;
  IterationCalibrator calibrator;
  std::int64_t memory = 0;  // the most that one of its workers has held
  int empty_workers = 0;
  bool is_threaded = false;
  bool has_run = false;
  bool counts_allocations = false;
};

/// A member's worker in this round.
struct ActiveWorker {
  Member& member;
  Session session;
  double next_turn = 0;
  std::size_t turns = 0;
};

using ActiveWorkers = std::list<ActiveWorker>;

struct TurnRules {
  std::size_t round = 0;
  Cpus cpus;  // all seats without threads share one of these; none, to pin nothing
  bool moves_pages = false;
};

/// One of `cpus` that is free, if any is.
int choose_cpu(Cpus const& cpus, Runner const& runner, std::mt19937_64& random);

/// Runs untimed slices, unpinned, until the seat is warm or has ended.
void warm_up(ActiveWorker& active, TurnRules const& rules, std::mt19937_64& random);

/// Until each has used its time or has ended.
void take_turns(ActiveWorkers& workers, TurnRules const& rules, Runner& runner,
                std::mt19937_64& random);

}  // namespace benchdock::host
