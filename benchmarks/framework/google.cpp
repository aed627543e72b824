// The same bodies under Google Benchmark.
#include <benchmark/benchmark.h>

#include "bodies.hpp"

int main(int argc, char** argv) {
  benchmark::RegisterBenchmark("loop", [](benchmark::State& state) {
    for ([[maybe_unused]] auto const iteration : state) benchmark::ClobberMemory();
  });
  benchmark::RegisterBenchmark("chain", [](benchmark::State& state) {
    std::uint64_t x = 0;
    for ([[maybe_unused]] auto const iteration : state)
      benchmark::DoNotOptimize(x = multiply_along(x, steps_for_each_case * state.range(0)));
  })->DenseRange(1, suite_size);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
