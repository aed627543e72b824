// Registers in `main`, from its arguments, a benchmark that refers to a local variable.
#include <benchmark/benchmark.h>

#include <string>

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 3) return 2;
  double const seconds = std::stod(argv[2]) * 1e-6;
  benchmark::RegisterBenchmark(argv[1], [&](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(seconds);
  })->UseManualTime();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
