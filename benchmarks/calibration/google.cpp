// The calibration's work under Google Benchmark: calibration_google [FLAG...] KIND SLOWDOWN.
#include <benchmark/benchmark.h>

#include "workloads.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 3) return 2;
  for (auto const* const side : {"base", "changed"}) {
    auto const slowdown = side == std::string("changed") ? std::strtod(argv[2], nullptr) : 0;
    benchmark::RegisterBenchmark(side, [work = calibration::make_work(argv[1], slowdown)](
                                           benchmark::State& state) {
      while (state.KeepRunningBatch(state.max_iterations))
        benchmark::DoNotOptimize(work(state.max_iterations));
    })->UseRealTime();
  }
  benchmark::RunSpecifiedBenchmarks();
}
