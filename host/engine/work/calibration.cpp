// Estimates the cost of an iteration, decides when the warm-up ends, and sizes each slice.
#include "engine/work/calibration.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// The usual length of a slice. Shorter slices follow the machine's drift more closely; longer ones
/// waste less time on switching between workers.
constexpr double usual_slice_ns = 1e6;
constexpr double min_slice_ns = 5e4;

/// An iteration longer than this gets no untimed iterations before it, because refilling the caches
/// takes only a small part of its time.
constexpr double max_rewarmed_ns = 2e6;
constexpr double rewarm_share = 1.0 / 12;

/// Caps the iterations of a slice, as a body that was optimised away would never fill one.
constexpr double max_iterations = 1e9;

}  // namespace

void IterationCalibrator::begin_worker(Traits const& traits, Seconds budget, bool takes_turns,
                                       std::mt19937_64& random, RunKind kind) {
  ++workers_;
  is_long_ = kind == RunKind::long_run;
  is_counting_ = kind == RunKind::counting;
  repeats_setup_ = traits.repeats_setup;
  takes_turns_ = takes_turns;
  budget_ns_ = Nanoseconds(budget).count();
  // The warm-up has a random length, so that a periodic cost has another phase in each worker.
  warmup_ns_ = budget_ns_ * std::uniform_real_distribution(0.01, 0.06)(random);
  is_warm_ = warmup_ == 0;
  // Slices start small again, or a body whose cost grows would spend its whole time in one.
  if (!warmup_) largest_count_ = 1;
  spent_ns_ = timed_ns_ = 0;
  counted_ = 0;
}

double IterationCalibrator::slice_ns() const {
  auto const usual = std::clamp(budget_ns_ / 8, min_slice_ns, usual_slice_ns);
  return std::max(usual, std::min(4 * overhead_ns_, budget_ns_));
}

double IterationCalibrator::progress() const {
  return iterations_ ? static_cast<double>(counted_) / *iterations_ : spent_ns_ / budget_ns_;
}

double IterationCalibrator::step() const {
  auto const length = std::max(slice_ns(), cost_ns_);
  return std::min(1.0,
                  length / (iterations_ ? std::max(cost_ns_, 1e-3) * *iterations_ : budget_ns_));
}

bool IterationCalibrator::rewarms() const {
  return takes_turns_ && !is_long_ && !iterations_ && !repeats_setup_ && cost_ns_ < max_rewarmed_ns;
}

Grant IterationCalibrator::next(std::mt19937_64& random) const {
  if (is_counting_) return {.count = (is_warm_ ? iterations_ : warmup_).value()};
  // The first iteration of a worker runs alone, as it may be far slower than the rest.
  if (cost_ns_ == 0 || (!is_warm_ && counted_ == 0)) return {.count = 1};
  if (is_long_ && is_warm_ && repeats_setup_) {
    constexpr double to_spare = 1.15;
    auto const loop_ns = std::min(to_spare * budget_ns_, Nanoseconds(timeout_).count() / 4);
    return {.count = std::llround(std::clamp(loop_ns / cost_ns_, 1.0, max_iterations))};
  }
  // Slice lengths vary at random, so that a periodic cost of the code or of the machine cannot stay
  // in step with the slices.
  auto const wanted = slice_ns() * std::uniform_real_distribution(0.75, 1.25)(random) / cost_ns_;
  auto const max_count = repeats_setup_
                             ? max_iterations
                             : std::min((is_warm_ ? 16 : 4) * largest_count_, max_iterations);
  Grant grant{.count = std::llround(std::clamp(wanted, 1.0, max_count))};
  if (auto const fixed = is_warm_ ? iterations_ : warmup_) {
    grant.count = std::min(grant.count, *fixed - counted_);
  } else if (is_warm_ && rewarms()) {
    // Rounding would give a slow body the same count each time. A periodic cost could then always
    // fall in the timed iterations, or always in the untimed one.
    grant.count = std::max(grant.count, std::uniform_int_distribution<std::int64_t>(2, 3)(random));
    grant.rewarm = std::max<std::int64_t>(1, std::llround(grant.count * rewarm_share));
  }
  return grant;
}

void IterationCalibrator::learn(Grant const& grant, Slice const& slice) {
  auto const count = static_cast<double>(grant.count);
  // A case that repeats its set-up in each slice either pauses the clock for the set-up, or reports
  // a time that leaves the set-up out.
  auto const without_setup_ns = slice.pauses > 0 || clock_of(slice) != ClockKind::wall
                                    ? slice.unpaused_ns
                                    : std::min(slice.time_ns, slice.elapsed_ns);
  auto const body_ns = repeats_setup_ ? without_setup_ns : slice.elapsed_ns;
  auto const cost = std::max(body_ns / count, 1e-6);
  if (repeats_setup_) overhead_ns_ = slice.elapsed_ns - body_ns;
  largest_count_ = std::max(largest_count_, count);
  // A cost that rises during the warm-up may go on rising, so an average would lag behind it.
  bool const is_rising = !is_warm_ && counted_ > 0 && !repeats_setup_ && cost > cost_ns_;
  if (cost_ns_ == 0 || cost < cost_ns_ / 3 || is_rising) {
    cost_ns_ = cost;
  } else if (is_warm_ || counted_ > 0) {
    // A moving average, with each cost capped so that one spike changes the estimate little.
    cost_ns_ += (std::min(cost, 3 * cost_ns_) - cost_ns_) / 4;
  }
}

void IterationCalibrator::record(Grant const& grant, Slice const& slice) {
  learn(grant, slice);
  bool const is_first = counted_ == 0;
  counted_ += grant.count;
  timed_ns_ += slice.time_ns;
  // A rare cost comes after so much work, however long other programs keep the worker waiting.
  auto const waited_ns =
      is_long_ ? std::min(slice.run_queue_ns, slice.elapsed_ns - slice.thread_cpu_ns) : 0;
  spent_ns_ += std::max(slice.elapsed_ns - waited_ns + slice.rewarm_elapsed_ns,
                        is_warm_ ? slice_ns() / 8 : 0);
  if (is_warm_) return;

  bool const is_sized = slice.elapsed_ns >= slice_ns() / 2 || grant.count >= max_iterations;
  // The first iteration may have included a lazy set-up, so the warm-up gets a second slice unless
  // an iteration takes too long to repeat.
  bool const needs_second = is_first && !repeats_setup_ &&
                            (workers_ == 1 ? cost_ns_ < budget_ns_ : cost_ns_ < slice_ns());
  is_warm_ = warmup_ ? counted_ >= *warmup_
                     : is_sized && !needs_second &&
                           (spent_ns_ >= warmup_ns_ || grant.count >= max_iterations);
  if (is_warm_) {
    spent_ns_ = timed_ns_ = 0;
    counted_ = 0;
  }
}

bool IterationCalibrator::only_calibrated() const {
  return repeats_setup_ && workers_ == 1 && !iterations_ && overhead_ns_ > 0 &&
         timed_ns_ < slice_ns() / 10;
}

}  // namespace benchdock::host
