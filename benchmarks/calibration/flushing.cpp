// Work that is flushed once in PERIOD iterations, at a cost of SHARE of that work. Both are macros.
// It is a Google Benchmark program if PROGRAM is defined, and otherwise a plugin.
#include <cstdint>

#ifdef PROGRAM
#include <benchmark/benchmark.h>
#else
#include <benchdock/plugin.hpp>
#endif

#ifndef PERIOD
#define PERIOD 1
#define SHARE 0
#endif

namespace {

constexpr std::int64_t steps_in_iteration = 1000;

[[gnu::noinline]] std::uint64_t chain(std::uint64_t x, std::int64_t steps) {
  for (; steps > 0; --steps) x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U + 1;
  return x;
}

class Log {
 public:
  std::uint64_t append() {
    x_ = chain(x_, steps_in_iteration);
    if (++pending_ < period_) return x_;
    pending_ = 0;
    return x_ = chain(x_, flush_steps_);
  }

 private:
  std::int64_t volatile period_ = PERIOD;
  std::int64_t volatile flush_steps_ =
      static_cast<std::int64_t>(SHARE * PERIOD * steps_in_iteration);
  std::int64_t pending_ = 0;
  std::uint64_t x_ = 1;
};

}  // namespace

#ifdef PROGRAM
static void append(benchmark::State& state) {
  Log log;
  while (state.KeepRunning()) benchmark::DoNotOptimize(log.append());
}
BENCHMARK(append);
BENCHMARK_MAIN();
#else
BENCHDOCK_PLUGIN("flushing", "1.0.0", plugin) {
  plugin.add_case("append", "An append to a log", [](benchdock::State& state) {
    state.measure([log = Log()]() mutable { return log.append(); });
  });
}
#endif
