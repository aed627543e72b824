// A pacer gives the workers of one instance their grants, one worker after another.
#pragma once

#include "engine/measure/session.hpp"
#include "engine/work/calibration.hpp"

namespace benchdock::host {

/// What one worker is to do in its round.
struct Stint {
  std::size_t round = 0;
  Seconds length{};
  RunKind kind = RunKind::usual;
  bool has_rivals = false;
  bool is_traced = false;  // by the profiler
};

/// How far a worker has come.
struct Standing {
  bool is_done = false;
  bool is_setting_up = false;  // its child runs untimed, so nothing else may be timed
  double progress = 0;         // the share of its measuring that is done
  double step = 0;             // the share that one turn adds
};

class Pacer {
 public:
  virtual ~Pacer() = default;

  /// Has a worker that has just started run the instance once, untimed.
  virtual void run_once(Session& session) = 0;

  /// Gets a worker that has just started ready for its turns. It is not pinned meanwhile.
  virtual void warm_up(Session& session, Traits const& traits, Stint const& stint,
                       std::mt19937_64& random) = 0;

  /// `place` is as in Turn, and `cpu` is the one for work without threads, or -1.
  virtual void take_turn(Session& session, int place, int cpu, std::mt19937_64& random) = 0;

  /// Keeps the worker off the CPUs until its next turn.
  virtual void rest(Session& session) = 0;

  virtual Standing standing() const = 0;

  /// Returns whether the instance has been declared or seen to need more than one CPU.
  virtual bool needs_all_cpus() const = 0;

  /// Is called once the worker has finished, and its round has a place in the samples.
  virtual void end_stint() = 0;
};

/// For a case, whose slices the supervisor sizes.
std::unique_ptr<Pacer> slice_pacer(Settings const& settings, Samples& samples);

/// For a worker that paces its child by itself. A child with its own loop starts at once and
/// reports its own times; any other waits for its turns, and is timed by its worker.
std::unique_ptr<Pacer> child_pacer(Samples& samples, bool has_own_loop);

}  // namespace benchdock::host
