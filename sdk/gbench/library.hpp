// Lists and runs benchmarks through libbenchmark's public API, for release 1.7.1 and later.
#pragma once

#include <map>
#include "parsing/gbench_name.hpp"

#include "hooks.hpp"

namespace benchdock::gbench {

/// One benchmark, which is one line of the output of --benchmark_list_tests.
struct Listed {
  Family* family;
  std::string original_name;
  detail::GbenchName name;
};

/// Returns this plugin's benchmarks in the order of registration. Call it only once: it changes
/// their names in libbenchmark.
std::vector<Listed> list_benchmarks();

/// The result of one call of a benchmark's function. The time, items and bytes are for one
/// iteration on one thread.
struct Outcome {
  enum class Status { ran, skipped, failed } status = Status::failed;
  std::string message = "libbenchmark has no benchmark with these parameters";
  double nanoseconds = 0;

  std::optional<double> items = {};
  std::optional<double> bytes = {};
  std::map<std::string, double> counters = {};  // as libbenchmark would print them
};

/// Calls the benchmark's function once on each of its threads, for `iterations` iterations.
Outcome run_benchmark(Listed const& benchmark, std::int64_t iterations);

}  // namespace benchdock::gbench
