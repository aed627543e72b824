// A program that is given a time finds its own count, by calling the benchmark with more and more
// iterations. That warms it up, but repeats its set-up. So a count is given where the set-up is
// slow.
#include "worker/children/run_length.hpp"

#include <algorithm>
#include <cmath>

namespace benchdock::host {
namespace {

constexpr std::int64_t usual_repetitions = 5;
/// One start with a slow set-up measures for this share of the set-up's time, but for at most
/// `max_stretch` times the usual time.
constexpr double share_of_setup = 0.05;
constexpr double max_stretch = 10;
constexpr Seconds whole_turn{0.01};
constexpr double max_overshoot = 10;

bool has_flag(ProgramTask const& task, std::uint32_t flag) {
  return (task.listing.benchmarks.front().flags & flag) != 0;
}

bool is_probe(RunLength const& length) {
  return length.iterations == 1 && length.time == Seconds{};
}

std::int64_t count_within(Seconds time, double iteration_ns, double max_count) {
  return std::llround(
      std::clamp(Nanoseconds(time).count() / std::max(iteration_ns, 0.1), 1.0, max_count));
}

}  // namespace

bool was_cut_short(std::vector<ReportedSample> const& samples, RunLength const& length,
                   Observations const& observed) {
  constexpr double far = 10;
  auto const& first = samples.front();
  auto const usual_ns = samples.size() > 1 ? samples.back().time_ns : observed.iteration_ns;
  // A slow first iteration looks the same, and `learn_from` deals with that.
  if (length.iterations > 0 || usual_ns == 0 || (samples.size() > 1 && first.iterations == 1))
    return false;
  return first.time_ns > far * usual_ns &&
         Nanoseconds(far * first.iterations * usual_ns) < length.time;
}

RunLength choose_length(ProgramTask const& task, Observations const& observed, Seconds budget) {
  bool const takes_count = has_flag(task, BD_BENCHMARK_TAKES_COUNT);
  bool const ignores_time = has_flag(task, BD_BENCHMARK_IGNORES_TIME);
  Seconds const start(task.listing.start_seconds);
  if (budget == Seconds{}) return {.iterations = takes_count && ignores_time ? 1 : 0};
  if (takes_count && task.iterations) return {1, budget, *task.iterations};
  // One iteration shows whether the set-up is slow. That is not worth a slow start.
  if (takes_count && !observed.has_run && (start < 5 * slow_setup || ignores_time))
    return {.iterations = 1};

  budget = std::clamp(share_of_setup * Seconds(observed.all_setups_seconds), budget,
                      max_stretch * budget);
  bool const has_slow_setup = observed.slow_setups > 0;
  if (takes_count && observed.has_run && (has_slow_setup || ignores_time))
    return {1, budget, count_within(budget, observed.iteration_ns, 1e9)};
  if (ignores_time || observed.climbs_through_setups) return {1, budget};
  if (task.runs_one_loop)
    return {1, std::max<Seconds>(budget / observed.overshoot,
                                 3 * Nanoseconds(observed.first_iteration_ns))};
  if (task.is_profiled && observed.first_iteration_ns == 0) return {1, budget / observed.overshoot};

  RunLength length{usual_repetitions, budget / usual_repetitions};
  if (observed.iteration_ns > 0) {
    length.repetitions = count_within(budget, observed.iteration_ns, usual_repetitions);
    length.time = budget / length.repetitions;
    // Whole turns pair the better the shorter they are, so each is a start of its own if that is
    // cheap.
    if (observed.needs_whole_turns && !has_slow_setup && start < whole_turn)
      length = {1, std::min(whole_turn, budget)};
  }
  if (observed.needs_whole_turns && !observed.has_run && start < budget) length.repetitions = 2;
  // A slow first iteration would be all that the program measures, or would be its first sample.
  if (Nanoseconds const first(observed.first_iteration_ns); first > length.time / 2) {
    if (Nanoseconds(observed.iteration_ns) < length.time / 2) return {1, 3 * first};
    ++length.repetitions;
  } else if (length.repetitions == 1 && observed.first_iteration_ns == 0 &&
             !task.observed.has_run && Nanoseconds(observed.iteration_ns) > length.time / 2) {
    length.repetitions = 2;
  }
  length.time /= observed.overshoot;
  return length;
}

void learn_from(std::vector<ReportedSample>& samples, ProgramTask const& task,
                RunLength const& length, Seconds budget, Observations& observed) {
  observed.has_run = true;
  if (samples.empty()) return;
  observed.iteration_ns = samples.back().time_ns;
  if (is_probe(length)) return samples.clear();
  observed.climbs_through_setups = length.iterations == 0 &&
                                   !has_flag(task, BD_BENCHMARK_TAKES_COUNT) &&
                                   observed.slow_setups >= 3;

  // A program may count only its CPU time, and so run a benchmark that sleeps for far too long.
  if (length.iterations == 0 && length.time > Seconds{} && samples.back().iterations > 1) {
    auto const taken = Nanoseconds(samples.back().iterations * samples.back().time_ns);
    if (observed.needs_whole_turns && samples.back().clock == ClockKind::wall &&
        taken > 3 * observed.overshoot * length.time)
      observed.overshoot = std::min(taken / length.time, max_overshoot);
  }

  if (samples.size() < 2 || samples.front().iterations > 1 ||
      has_flag(task, BD_BENCHMARK_IGNORES_TIME))
    return;
  if (samples.front().time_ns > 1.1 * samples.back().time_ns)
    observed.first_iteration_ns = samples.front().time_ns;
  if (observed.first_iteration_ns == 0) return;
  bool const are_too_short = Nanoseconds(observed.iteration_ns) < budget / usual_repetitions / 2;
  samples.erase(samples.begin(), are_too_short ? samples.end() : samples.begin() + 1);
}

}  // namespace benchdock::host
