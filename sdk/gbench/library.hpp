// Lists and runs benchmarks through libbenchmark's public calls, from 1.7.1 on.
#pragma once

#include <benchdock/detail/gbench_name.hpp>
#include <map>

#include "hooks.hpp"

namespace benchdock::gbench {

/// One line of --benchmark_list_tests.
struct Listed {
  Family* family;
  std::string original_name;
  detail::GbenchName name;
};

/// This plugin's benchmarks, in their order. To be called once.
std::vector<Listed> list_benchmarks();

/// What one call of a benchmark's function came to. The numbers are for one iteration of a thread.
struct Outcome {
  enum class Ending { ran, skipped, failed } ending = Ending::failed;
  std::string message = "libbenchmark has no benchmark with these parameters";
  double nanoseconds = 0;

  std::optional<double> items = {};
  std::optional<double> bytes = {};
  std::map<std::string, double> counters = {};  // as libbenchmark would print them
};

/// Calls its function once on each of its threads, for that many iterations.
Outcome run_benchmark(Listed const& benchmark, std::int64_t iterations);

}  // namespace benchdock::gbench
