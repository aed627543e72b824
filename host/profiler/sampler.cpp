// Each sample stands for one mean interval. Threads that are running all count, and a waiting
// thread counts only if none is running, so that a wait for another thread is not blamed.
#include "profiler/sampler.hpp"

#include <sys/prctl.h>

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <future>
#include <random>

#include "profiler/traced_threads.hpp"

namespace benchdock::host {
namespace {

/// The intervals vary at random around this, so that no loop stays in step with them.
constexpr Seconds mean_interval{100e-6};

/// On a busy CPU this thread would otherwise run only when the worker blocks, and see nothing else.
/// From Linux 6.12 on, a thread that asks for short time slices may preempt others.
void ask_for_prompt_wake_ups() {
  ::prctl(PR_SET_TIMERSLACK, 1);
  struct {  // sched_attr, which the C library declares only lately
    std::uint32_t size = 48;
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = ::getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t runtime_ns = 100'000;
    std::uint64_t deadline_ns = 0;
    std::uint64_t period_ns = 0;
  } const attributes;
  ::syscall(SYS_sched_setattr, 0, &attributes, 0);
}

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
  auto const stops = threads.stop_all(target.includes_worker);
  // The timer is read while the threads are stopped, as a body may pause it very often.
  bool const is_timed = read_timer(target) % 2 == 1;
  threads.resume_all();
  Seconds longest{};
  for (auto const& [stack, system_call_time] : stops) {
    if (!is_timed || stack.empty()) continue;
    profile.seconds[stack] += (mean_interval + system_call_time).count();
    longest = std::max(longest, mean_interval + system_call_time);
  }
  profile.wall_seconds += longest.count();
  profile.samples += longest > Seconds{} ? 1 : 0;
}

void sample_until(std::stop_token const& stop, SamplingTarget const& target, TracedThreads& threads,
                  std::uint64_t seed, RawProfile& profile) {
  ask_for_prompt_wake_ups();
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
