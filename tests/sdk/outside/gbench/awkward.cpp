// Benchmarks whose names or loops are unusual. With ADDED, one more comes before each kind.
#include <benchmark/benchmark.h>

namespace {

void claim(benchmark::State& state, std::int64_t nanoseconds) {
  while (state.KeepRunning()) state.SetIterationTime(1e-9 * static_cast<double>(nanoseconds));
}

void by_argument(benchmark::State& state) {
  claim(state, 1000 * state.range(0));
  state.counters["threads"] = 8;
}

void batch(benchmark::State& state) {
  constexpr int size = 2'000'000;
  while (state.KeepRunningBatch(size)) {
    for (int i = 0; i < 20 * size; ++i) benchmark::DoNotOptimize(i);
  }
}

}  // namespace

int main(int argc, char** argv) {
#ifdef ADDED
  benchmark::RegisterBenchmark("排序", claim, 8000)->UseManualTime();
  benchmark::RegisterBenchmark("a  b", claim, 9000)->UseManualTime();
#endif
  benchmark::RegisterBenchmark("查找", claim, 500)->UseManualTime();
  benchmark::RegisterBenchmark("a b", claim, 2000)->UseManualTime();
  for (char const* const name : {"threads", "iterations", "repeats"})
    benchmark::RegisterBenchmark(name, by_argument)->ArgName(name)->Arg(2)->Arg(4)->UseManualTime();
  benchmark::RegisterBenchmark("pool",
                               [](benchmark::State& state) {
                                 state.counters["given"] = static_cast<double>(state.range(0));
                                 for (auto step : state) benchmark::DoNotOptimize(step);
                               })
      ->ArgName("threads")
      ->Arg(4);
  benchmark::RegisterBenchmark("solver",
                               [](benchmark::State& state) {
                                 state.counters["given"] = static_cast<double>(state.range(0));
                                 for (auto step : state) benchmark::DoNotOptimize(step);
                               })
      ->ArgName("iterations")
      ->Arg(100)
      ->Arg(200);
  benchmark::RegisterBenchmark("batch", batch);
  benchmark::RegisterBenchmark("early", [](benchmark::State& state) {
    for (int left = 50; state.KeepRunning() && --left > 0;) benchmark::ClobberMemory();
  });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
