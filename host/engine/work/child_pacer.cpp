// Follows a worker that paces itself, and answers each grant with the state of its child.
#include <cmath>

#include "engine/work/pacer.hpp"
#include "stats/stalls.hpp"

namespace benchdock::host {
namespace {

class ChildPacer final : public Pacer {
 public:
  ChildPacer(Samples& samples, bool has_own_loop)
      : samples_(samples), has_own_loop_(has_own_loop) {}

  void run_once(Session& session) override {
    for (std::optional<Slice> slice = Slice{}; slice && pace_of(*slice) != Pace::done;)
      slice = session.run_slice({.count = 1});
  }

  void warm_up(Session& /*session*/, Traits const& /*traits*/, Stint const& stint,
               std::mt19937_64& /*random*/) override {
    stint_ = stint;
    pace_ = has_own_loop_ ? Pace::setting_up : Pace::paused;
    progress_ = 0;
  }

  /// The turn lasts until the child is paused, or is setting up.
  void take_turn(Session& session, int place, int cpu, std::mt19937_64& /*random*/) override {
    Grant const grant{.count = 1, .cpu = cpu, .length_ns = Nanoseconds(stint_.length).count()};
    do {
      auto const slice = session.run_slice(grant);
      pace_ = slice ? pace_of(*slice) : Pace::done;
      if (!slice) return;
      progress_ = slice->progress;
      // A suspension of the worker does not change the times that a child reports itself.
      if (slice->iterations > 0 && (has_own_loop_ || !session.worker().was_suspended()))
        add_slice(samples_, stint_.round, {.count = std::llround(slice->iterations)}, *slice,
                  place);
    } while (pace_ == Pace::keeps_turn);
  }

  /// The worker has stopped its child already.
  void rest(Session& /*session*/) override {}

  Standing standing() const override {
    constexpr double step = 0.02;
    return {pace_ == Pace::done, pace_ == Pace::setting_up, progress_, step};
  }

  bool needs_all_cpus() const override { return samples_.worker_result.observed.needs_all_cpus; }

  void end_stint() override {
    // A program's start, and its search for a count, are what each further round costs.
    if (has_own_loop_ && stint_.kind == RunKind::usual) {
      spent_starting_ += samples_.wall_seconds - samples_.totals.elapsed_ns / 1e9 - accounted_;
      samples_.last_start_seconds = spent_starting_ / ++starts_;
    }
    accounted_ = samples_.wall_seconds - samples_.totals.elapsed_ns / 1e9;
  }

 private:
  Samples& samples_;
  bool has_own_loop_;
  Stint stint_;
  Pace pace_ = Pace::done;
  double progress_ = 0;
  double accounted_ = 0;       // the untimed seconds of all stints so far
  double spent_starting_ = 0;  // the part of them from the usual stints
  double starts_ = 0;
};

}  // namespace

std::unique_ptr<Pacer> child_pacer(Samples& samples, bool has_own_loop) {
  return std::make_unique<ChildPacer>(samples, has_own_loop);
}

}  // namespace benchdock::host
