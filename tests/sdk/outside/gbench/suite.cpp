// A Google Benchmark program that knows nothing of benchdock. Most of it claims its own times, so
// that the tests know what to expect.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace {

using namespace std::chrono_literals;

void claim(benchmark::State& state, std::int64_t nanoseconds) {
  while (state.KeepRunning()) state.SetIterationTime(1e-9 * static_cast<double>(nanoseconds));
}

void BM_range(benchmark::State& state) {
  claim(state, 1000 * state.range(0));
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetBytesProcessed(state.iterations() * 4);
  state.counters["twice"] = 2.0 * static_cast<double>(state.range(0));
}
BENCHMARK(BM_range)->Range(8, 64)->UseManualTime();
BENCHMARK(BM_range)->Arg(1024)->Threads(3)->UseManualTime();

void BM_pairs(benchmark::State& state) { claim(state, 1000 * state.range(0) * state.range(1)); }
BENCHMARK(BM_pairs)
    ->ArgNames({"rows", ""})
    ->Args({1, 2})
    ->Args({3, 4})
    ->MinTime(0.01)
    ->UseManualTime();

template <class T>
void BM_typed(benchmark::State& state) {
  claim(state, 1000 * sizeof(T));
}
BENCHMARK_TEMPLATE(BM_typed, std::pair<char, char>)->UseManualTime();

void BM_again(benchmark::State& state, std::int64_t nanoseconds) { claim(state, nanoseconds); }
BENCHMARK_CAPTURE(BM_again, same, 1000)->UseManualTime();
BENCHMARK_CAPTURE(BM_again, same, 5000)->UseManualTime();

void BM_fixed(benchmark::State& state) {
  claim(state, 3000);
  if (state.iterations() != 7) std::abort();
}
BENCHMARK(BM_fixed)->Iterations(7)->Repetitions(2)->UseManualTime();

void BM_paused(benchmark::State& state) {
  for ([[maybe_unused]] auto step : state) {
    state.PauseTiming();
    std::this_thread::sleep_for(20ms);
    state.ResumeTiming();
  }
  state.SetItemsProcessed(state.iterations() * 5);
}
BENCHMARK(BM_paused)->Iterations(1)->Threads(2);

void BM_error(benchmark::State& state) { state.SkipWithError("no such table"); }
BENCHMARK(BM_error);

// Releases before 1.8 cannot skip without an error.
template <class State>
auto skip(State& state, int /*preferred*/) -> decltype(state.SkipWithMessage("")) {
  state.SkipWithMessage("no GPU");
}
[[maybe_unused]] void skip(benchmark::State& state, ...) { state.SkipWithError("no GPU"); }
void BM_skips(benchmark::State& state) { skip(state, 0); }
BENCHMARK(BM_skips);

void BM_throws(benchmark::State& /*state*/) { throw std::runtime_error("out of range"); }
BENCHMARK(BM_throws);

void BM_crashes(benchmark::State& /*state*/) { std::abort(); }
BENCHMARK(BM_crashes);

void DISABLED_off(benchmark::State& state) { claim(state, 1); }
BENCHMARK(DISABLED_off);

struct Slow : benchmark::Fixture {
  using Fixture::SetUp;
  void SetUp(benchmark::State& /*state*/) override {
    char const* const log = std::getenv("SET_UP_LOG");
    if (log == nullptr) return;
    std::ofstream(log, std::ios::app) << getpid() << '\n';
    std::this_thread::sleep_for(2s);
  }
};

BENCHMARK_F(Slow, query)(benchmark::State& state) {
  for (auto step : state) benchmark::DoNotOptimize(step);
}

}  // namespace

BENCHMARK_MAIN();
