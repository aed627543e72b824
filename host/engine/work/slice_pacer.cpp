// Grants a case slices of the sizes that the calibrator chooses.
#include "engine/work/pacer.hpp"
#include "stats/stalls.hpp"

namespace benchdock::host {
namespace {

class SlicePacer final : public Pacer {
 public:
  SlicePacer(Settings const& settings, Samples& samples)
      : calibrator_(settings), samples_(samples) {}

  void run_once(Session& session) override { session.run_slice({.count = 1}); }

  void warm_up(Session& session, Traits const& traits, Stint const& stint,
               std::mt19937_64& random) override {
    stint_ = stint;
    samples_.repeats_setup = traits.repeats_setup;
    is_threaded_ = is_threaded_ || traits.is_threaded;
    calibrator_.begin_worker(traits, stint.length, stint.has_rivals, random, stint.kind);
    while (session.is_open() && !calibrator_.is_warm()) take_turn(session, 0, -1, random);
  }

  /// The slice becomes a sample unless the worker was warming up, was suspended, or turned out to
  /// use threads while it was pinned to one CPU.
  void take_turn(Session& session, int place, int cpu, std::mt19937_64& random) override {
    bool const is_timed = calibrator_.is_warm();
    auto grant = calibrator_.next(random);
    grant.cpu = is_threaded_ ? -1 : cpu;
    grant.is_warm_up = is_timed ? 0 : 1;
    auto slice = session.run_slice(grant);
    if (!slice) return;
    bool const was_held_back = is_threaded(*slice) && grant.cpu >= 0;
    is_threaded_ = is_threaded_ || is_threaded(*slice);
    if (session.worker().was_suspended()) {
      slice->elapsed_ns = slice->time_ns = std::min(slice->elapsed_ns, slice->thread_cpu_ns);
      slice->rewarm_elapsed_ns = 0;
    } else if (is_timed && !was_held_back) {
      add_slice(samples_, stint_.round, grant, *slice, place);
    }
    calibrator_.record(grant, *slice);
  }

  void rest(Session& session) override {
    // Freezing a worker that is being traced is slow, and needless unless it has threads.
    if (stint_.has_rivals && (!stint_.is_traced || is_threaded_)) session.worker().freeze();
  }

  Standing standing() const override {
    return {.is_done = calibrator_.is_done(),
            .progress = calibrator_.progress(),
            .step = calibrator_.step()};
  }

  bool needs_all_cpus() const override { return is_threaded_; }

  void end_stint() override {
    if (calibrator_.only_calibrated()) samples_.series.back().clear();
    if (calibrator_.has_long_turns() && stint_.has_rivals) {
      samples_.warn_once(
          "its slow set-up is repeated for each slice, so whole workers take turns, and drift "
          "cancels less well");
    }
  }

 private:
  IterationCalibrator calibrator_;
  Samples& samples_;
  Stint stint_;
  bool is_threaded_ = false;
};

}  // namespace

std::unique_ptr<Pacer> slice_pacer(Settings const& settings, Samples& samples) {
  return std::make_unique<SlicePacer>(settings, samples);
}

}  // namespace benchdock::host
