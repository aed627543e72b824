// Reads the clocks, the kernel's resource usage figures and the hardware counters of this process.
#include "worker/runtime/meter.hpp"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <benchdock/keep.hpp>
#include <charconv>
#include <cstring>

#include "worker/runtime/buffer.hpp"
#include "worker/runtime/clocks.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

/// Brings the process's CPU clock up to date. That clock lags by up to a tick for each thread that
/// is running on another CPU, until the thread's own clock is read.
void settle_other_threads() {
  constexpr char const* tasks = "/proc/self/task";
  struct stat folder{};
  if (::stat(tasks, &folder) != 0 || folder.st_nlink <= 3) return;
  std::error_code error;
  for (auto const& task : std::filesystem::directory_iterator(tasks, error)) {
    auto const thread = std::strtoul(task.path().filename().c_str(), nullptr, 10);
    // This is how the kernel encodes the id of a thread's CPU clock.
    clock_ns(static_cast<clockid_t>(~thread << 3U | 6U));
  }
}

/// Returns whether the thread's CPU clock is fine enough to time a slice. Some sandboxes count CPU
/// time in ticks of milliseconds.
bool has_fine_cpu_clock() {
  for (int tries = 0; tries < 3; ++tries) {
    auto const before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    for (auto const end = Clock::now() + std::chrono::microseconds(2); Clock::now() < end;) {
    }
    if (clock_ns(CLOCK_THREAD_CPUTIME_ID) == before) return false;
  }
  return true;
}

/// Returns how long this thread has waited for a CPU, which is the second number in schedstat.
double read_run_queue_ns(Descriptor const& schedstat) {
  std::array<char, 96> text{};
  if (!schedstat || ::pread(schedstat.get(), text.data(), text.size() - 1, 0) <= 0) return 0;
  std::uint64_t waited = 0;
  if (char const* const space = std::strchr(text.data(), ' '))
    std::from_chars(space + 1, text.end(), waited);
  return static_cast<double>(waited);
}

}  // namespace

Meter::Meter()
    : schedstat_(::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)),
      cycles_(PERF_COUNT_HW_CPU_CYCLES),
      instructions_(PERF_COUNT_HW_INSTRUCTIONS),
      has_fine_cpu_clock_(has_fine_cpu_clock()) {}

Slice Meter::read_totals(Edge edge) const {
  rusage own{};
  rusage children{};
  ::getrusage(RUSAGE_SELF, &own);
  ::getrusage(RUSAGE_CHILDREN, &children);
  settle_other_threads();
  // Other threads' time is the process's clock minus this thread's. An interrupt between the two
  // readings must not look like another thread's work, which would unpin this instance alone. So
  // the order of the readings makes the difference err high at a slice's start, and low at its end.
  auto const earlier = edge == Edge::start ? clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
  auto const process = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  auto const thread = edge == Edge::start ? earlier : clock_ns(CLOCK_THREAD_CPUTIME_ID);
  return {.other_cpu_ns =
              process - thread + timeval_ns(children.ru_utime) + timeval_ns(children.ru_stime),
          .sleeps = static_cast<double>(own.ru_nvcsw),
          .preemptions = static_cast<double>(own.ru_nivcsw),
          .page_faults = static_cast<double>(own.ru_minflt + own.ru_majflt)};
}

void Meter::start() {
  slice_ = reported_ = {};
  was_reported_ = false;
  before_ = read_totals(Edge::start);
  before_.cycles = cycles_.read();
  before_.instructions = instructions_.read();
  before_.run_queue_ns = read_run_queue_ns(schedstat_);
  before_.thread_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  is_running_ = false;
  resume();
  started_ = resumed_;
}

void Meter::pause() {
  auto const now = Clock::now();
  if (!std::exchange(is_running_, false)) return;
  slice_.time_ns += Nanoseconds(now - resumed_).count();
  own_timer = timer_paused;
  ++slice_.pauses;
  heap_.stop();
}

void Meter::resume() {
  if (std::exchange(is_running_, true)) return;
  heap_.start();
  own_timer = timer_running;
  resumed_ = Clock::now();
}

void Meter::report(std::int32_t clock, double nanoseconds, std::int64_t iterations) {
  was_reported_ = true;
  reported_.clock = clock;
  reported_.time_ns += nanoseconds;
  reported_.iterations += iterations;
}

Slice Meter::stop() {
  auto const now = Clock::now();
  own_timer = timer_idle;
  if (std::exchange(is_running_, false)) {
    slice_.time_ns += Nanoseconds(now - resumed_).count();
    heap_.stop();
  }
  slice_.elapsed_ns = Nanoseconds(now - started_).count();
  slice_.thread_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_.thread_cpu_ns;
  if (!has_fine_cpu_clock_) slice_.thread_cpu_ns = slice_.elapsed_ns;
  slice_.run_queue_ns = read_run_queue_ns(schedstat_) - before_.run_queue_ns;
  slice_.instructions = instructions_.read() - before_.instructions;
  slice_.cycles = cycles_.read() - before_.cycles;
  auto const after = read_totals(Edge::end);
  for (auto const member :
       {&Slice::other_cpu_ns, &Slice::sleeps, &Slice::preemptions, &Slice::page_faults}) {
    slice_.*member = std::max(0.0, after.*member - before_.*member);
  }
  slice_.unpaused_ns = slice_.time_ns;
  if (was_reported_) {
    slice_.clock = reported_.clock;
    slice_.time_ns = reported_.time_ns;
    slice_.iterations = reported_.iterations;
  }
  return slice_;
}

void evict_caches() {
  // The buffer is at least twice the size of the largest cache, as no cache evicts in strict order.
  static auto const* const other_data = [] {
    constexpr long min_bytes = 32L << 20U;
    constexpr long max_bytes = 512L << 20U;
    auto const* const buffer =
        new Buffer(2 * std::clamp(::sysconf(_SC_LEVEL3_CACHE_SIZE), min_bytes, max_bytes));
    std::memset(buffer->data(), 1, buffer->size());
    return buffer;
  }();
  std::byte sum{};
  for (std::size_t at = 0; at < other_data->size(); at += 64) sum ^= other_data->data()[at];
  keep(sum);
}

}  // namespace benchdock::host
