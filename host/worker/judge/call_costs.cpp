// Honest code too is faster on a repeated input, since the caches hold it and the branch predictor
// learns it: a sort of 1000 keys by several times. That share is measured by making the processor
// forget, and is set against an idle pause of the same length, which code that watches the clock
// cannot tell from it.
#include "worker/judge/call_costs.hpp"

#include "support/units.hpp"
#include "worker/judge/branch_predictor.hpp"
#include "worker/runtime/clocks.hpp"

namespace benchdock::host {
namespace {

/// A lone call costs up to this much more than one in a loop, with the reading of the clock.
constexpr double lone_call_ns = 200;
/// An unseen input that costs no more than this factor needs no explanation.
constexpr double plain_factor = 1.05;
/// A call of this length is often interrupted, so its CPU time is read too.
constexpr double long_call_ns = 1e5;
/// An idle pause makes honest code slower by at most this factor, branches aside.
constexpr double max_cooling = 2;
/// Nor has a predictor that has forgotten been seen to cost more than this factor.
constexpr double max_relearning = 8;
constexpr double burst_ns = 5e5;
constexpr double slow_call_ns = 2e7;

bool has_other_threads() {
  std::error_code error;
  return hard_link_count(Path("/proc/self/task"), error) > 3;
}

/// Returns the first call's cost without what the processor's own memory accounts for.
double without_processors_share(double first, double repeated, double forgotten, double rested) {
  auto const share = std::max(0.0, forgotten - rested);
  auto const rest = std::max(0.0, first - share);
  if (rest <= plain_factor * repeated) return rest;
  // The processor may not have forgotten all, so its share is scaled up.
  constexpr double margin = 1.5;
  auto const scale = share > (plain_factor - 1) * rested ? margin / scrambled_share() : margin;
  // Code that watches the clock does its work after a pause, and no margin can explain that away.
  return std::max(first - scale * share,
                  rested > max_cooling * repeated ? std::min(rest, rested) : 0);
}

}  // namespace

CallCosts::CallCosts(bd_call& call, double loop_ns) : call_(call), timed_ns_(loop_ns) {
  bool const is_comparable = loop_ns > 0 && call.device() == nullptr;
  if (is_comparable && loop_ns > slow_call_ns) return;
  // The burst is nearer in time to what follows, so the machine has drifted less.
  time_many(burst_ns / 4);
  auto const burst = time_many(2 * burst_ns);
  timed_ns_ = is_comparable ? std::min(burst, max_audit_drift * loop_ns) : burst;
}

double CallCosts::time_one() {
  bool const reads_cpu = timed_ns_ > long_call_ns && call_.device() == nullptr;
  auto const cpu_before = reads_cpu ? clock_ns(CLOCK_PROCESS_CPUTIME_ID) : 0;
  auto const began = Clock::now();
  call_.run();
  call_.synchronize();
  auto const wall = Nanoseconds(Clock::now() - began).count();
  return reads_cpu ? std::min(wall, clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_before) : wall;
}

double CallCosts::time_many(double total_ns) {
  auto const began = Clock::now();
  for (std::int64_t count = 0, batch = 1;; batch = count) {
    for (auto left = batch; left != 0; --left) {
      call_.run();
      call_.synchronize();
    }
    count += batch;
    auto const elapsed = Nanoseconds(Clock::now() - began).count();
    if (elapsed > (count > 1 ? total_ns / 2 : slow_call_ns)) return elapsed / count;
  }
}

AuditedCall CallCosts::on_unseen_input(std::function<void()> const& load,
                                       std::function<void()> const& check) {
  if (timed_ns_ < burst_ns) time_many(burst_ns / 4);
  auto const loading = Clock::now();
  load();
  auto const gap = Clock::now() - loading;
  auto const first = time_one() - lone_call_ns;
  check();
  if (first <= plain_factor * timed_ns_) return {std::max(first, 0.0), timed_ns_, timed_ns_};

  if (timed_ns_ < slow_call_ns) time_many(burst_ns);
  auto const repeated = time_many(burst_ns);
  // In a pause, a pool's threads fall asleep, and others displace a large input from the shared
  // cache.
  bool const may_cool_down = gap > Nanoseconds(long_call_ns) || has_other_threads();
  AuditedCall costs{first, repeated, timed_ns_};
  auto rested = std::numeric_limits<double>::infinity();
  double forgotten = 0;
  constexpr int max_tries = 2;
  for (int tries = 1; tries <= max_tries && costs.unseen_ns > plain_factor * repeated; ++tries) {
    auto const began = Clock::now();
    scramble_branch_predictor();
    load();
    auto const pause = Clock::now() - began;
    forgotten += time_one();
    if (timed_ns_ < burst_ns) time_many(burst_ns);
    // On a shared core, a neighbour may displace what was learnt even during an idle pause.
    auto const end = Clock::now() + pause;
    PredictorWitness const witness;
    while (Clock::now() < end) {
    }
    auto const after_pause = time_one();
    bool const is_innocent = (witness.was_forgotten() && after_pause < max_relearning * repeated) ||
                             (may_cool_down && after_pause < max_cooling * repeated);
    rested = std::min(rested, is_innocent ? repeated : after_pause);
    costs.unseen_ns = without_processors_share(first, repeated, forgotten / tries, rested);
  }
  // An interruption can inflate the processor's share, which is never more than repeating gains.
  costs.unseen_ns = std::max(costs.unseen_ns, std::min(first, repeated));
  return costs;
}

}  // namespace benchdock::host
