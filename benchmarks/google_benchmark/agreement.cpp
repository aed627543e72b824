// Work from a nanosecond to a millisecond, built both as a program and as a plugin.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <vector>

namespace {

void BM_sqrt(benchmark::State& state) {
  double x = 2;
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(x = std::sqrt(x + 2));
  }
}
BENCHMARK(BM_sqrt)->Threads(1)->Threads(2);

void BM_sort(benchmark::State& state) {
  std::mt19937 random;
  std::vector<unsigned> keys(state.range(0));
  for ([[maybe_unused]] auto step : state) {
    state.PauseTiming();
    std::ranges::generate(keys, std::ref(random));
    state.ResumeTiming();
    std::ranges::sort(keys);
  }
}
BENCHMARK(BM_sort)->Arg(256)->Arg(16384);

void BM_find(benchmark::State& state) {
  std::map<std::int64_t, int> table;
  for (std::int64_t key = 0; key < state.range(0); ++key) table[key] = 0;
  std::minstd_rand random;
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(table.count(random() % state.range(0)));
  }
}
BENCHMARK(BM_find)->Arg(1000)->Arg(100'000);

}  // namespace

BENCHMARK_MAIN();
