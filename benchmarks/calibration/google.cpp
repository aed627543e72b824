// The calibration's work under Google Benchmark: calibration_google [FLAG...] KIND.
#include <benchmark/benchmark.h>

#include "workloads.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) return 2;
  benchmark::RegisterBenchmark(argv[1], [work = calibration::make_work(argv[1],
                                                                       calibration::extra_work())](
                                            benchmark::State& state) {
    while (state.KeepRunningBatch(state.max_iterations))
      benchmark::DoNotOptimize(work(state.max_iterations));
  })->UseRealTime();
  benchmark::RunSpecifiedBenchmarks();
}
