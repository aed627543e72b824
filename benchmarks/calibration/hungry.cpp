// Work that allocates 20 times in an iteration, in a process of about 20 MiB. With MORE as 1, it
// allocates once more, and holds 10% more. IS_PLUGIN or IS_PROGRAM says what to build it as.
#include <benchdock/keep.hpp>
#include <fstream>
#include <vector>

namespace {

/// Fills the process up to its size, whatever its libraries take.
std::vector<char> make_table() {
  constexpr long page_bytes = 4096;
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return std::vector<char>(((20L + 2L * MORE) << 20) - pages * page_bytes, 1);
}

void iterate(int allocations) {
  for (int i = 0; i < allocations; ++i) benchdock::keep(std::vector<char>(100).data());
}

}  // namespace

#if defined(IS_PLUGIN)
#include <benchdock/plugin.hpp>

BENCHDOCK_PLUGIN("hungry", "1.0.0", plugin) {
  plugin.add_case("work", "", [](benchdock::State& state) {
    auto const table = make_table();
    benchdock::keep(table.data());
    state.measure([] { iterate(20 + MORE); });
  });
}
#elif defined(IS_PROGRAM)
#include <benchmark/benchmark.h>

static void work(benchmark::State& state) {
  static auto const table = make_table();
  benchdock::keep(table.data());
  while (state.KeepRunning()) iterate(20 + MORE);
}
BENCHMARK(work);
BENCHMARK_MAIN();
#else
int main() {
  constexpr int by_the_runtime_and_the_table = 4;
  auto const table = make_table();
  benchdock::keep(table.data());
  iterate(20 - by_the_runtime_and_the_table + MORE);
}
#endif
