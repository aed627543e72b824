// What the bridge learns by standing between a program and its libbenchmark.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace benchdock::gbench {

/// What BENCHMARK makes. Its namespace depends on the release.
using Family = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark(
    "", static_cast<void (*)(benchmark::State&)>(nullptr)))>;

/// All that this plugin has registered. libbenchmark owns them.
std::vector<Family*>& families();

/// If set, it is told on this thread when a benchmark's loop begins, and when it ends.
inline thread_local std::function<void(bool is_looping)> watch_loop;

/// The real RunSpecifiedBenchmarks.
void run_specified(benchmark::BenchmarkReporter& reporter);

/// Runs the program's `main`, if it has one, up to the point where it would run its benchmarks.
/// Gives its exit code if it returns before that, and otherwise 0.
int run_main_until_benchmarks(std::vector<std::string> arguments);

/// Leaves `main` where it stands, for good.
[[noreturn]] void leave_main();

}  // namespace benchdock::gbench
