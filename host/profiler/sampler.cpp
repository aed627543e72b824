// Each sample stands for one mean interval. Threads that are running all count, and a waiting
// thread counts only if none is running, so that a wait for another thread is not blamed.
#include "profiler/sampler.hpp"

#include <sys/prctl.h>

#include <future>
#include <random>

#include "profiler/traced_threads.hpp"

namespace benchdock::host {
namespace {

/// The intervals vary at random around this, so that no loop stays in step with them.
constexpr Seconds mean_interval{100e-6};

/// Returns the state of the worker's timer: 0 between slices, odd while it runs, and otherwise
/// even.
std::int64_t read_timer(SamplingTarget const& target) {
  std::uint64_t address = 0;
  std::int64_t state = 0;
  read_memory(target.worker, target.timer_address, &address, sizeof address);
  read_memory(target.worker, address, &state, sizeof state);
  return state;
}

void take_sample(SamplingTarget const& target, TracedThreads& threads, RawProfile& profile) {
  Seconds longest{};
  for (auto const id : threads.active(target.includes_worker)) {
    // The timer is read while the thread is stopped, as a body may pause it very often.
    if (auto const stop = threads.stop(id);
        stop && !stop->stack.empty() && read_timer(target) % 2 == 1) {
      auto const time = mean_interval + stop->system_call_time;
      profile.seconds[stop->stack] += time.count();
      longest = std::max(longest, time);
    }
    threads.resume(id);
  }
  profile.wall_seconds += longest.count();
  profile.samples += longest > Seconds{} ? 1 : 0;
}

void sample_until(std::stop_token const& stop, SamplingTarget const& target, TracedThreads& threads,
                  std::uint64_t seed, RawProfile& profile) {
  ::prctl(PR_SET_TIMERSLACK, 1);
  std::mt19937_64 random(seed);
  while (!stop.stop_requested() && !threads.has_root_ended()) {
    auto const interval = mean_interval * std::uniform_real_distribution(0.1, 1.9)(random);
    std::this_thread::sleep_for(interval);
    // A thread that has just been waiting for this one is not where it would have been.
    if (!threads.serve_stops() && read_timer(target) != 0) take_sample(target, threads, profile);
  }
  profile.files = threads.files();
}

}  // namespace

Sampler::Sampler(SamplingTarget const& target, std::uint64_t seed) {
  std::promise<void> attached;
  auto outcome = attached.get_future();
  thread_ = std::jthread(
      [this, target, seed, attached = std::move(attached)](std::stop_token const& stop) mutable {
        std::optional<TracedThreads> threads;
        try {
          threads.emplace(target.worker);
        } catch (std::runtime_error const&) {
          return attached.set_exception(std::current_exception());
        }
        attached.set_value();
        sample_until(stop, target, *threads, seed, profile_);
      });
  outcome.get();
}

RawProfile Sampler::finish() {
  thread_ = {};
  return std::move(profile_);
}

}  // namespace benchdock::host
