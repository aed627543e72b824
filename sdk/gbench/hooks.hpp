// Declares what the bridge gains by intercepting a program's calls to libbenchmark.
#pragma once

#include <benchmark/benchmark.h>

#include <atomic>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace benchdock::gbench {

/// A family is the object that one BENCHMARK(...) registers. The type is deduced because its
/// namespace depends on the release.
using Family = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark(
    "", static_cast<void (*)(benchmark::State&)>(nullptr)))>;

/// Returns all the families that this plugin has registered. libbenchmark owns them.
std::vector<Family*>& families();

/// An optional callback, called on this thread when a benchmark's loop begins (true) and ends
/// (false).
inline thread_local std::function<void(bool is_looping)> watch_loop;

/// The number of benchmark loops, on all threads, that have begun and not reached their end.
inline std::atomic<int> open_loops;

/// Returns whether calls to libbenchmark reach the wrappers.
bool hooks_work();

/// Calls libbenchmark's own RunSpecifiedBenchmarks, bypassing the wrapper.
void run_specified(benchmark::BenchmarkReporter& reporter);

/// Runs the program's `main`, if there is one, until it calls RunSpecifiedBenchmarks. Returns the
/// exit code if `main` returns before that call, and otherwise 0.
int run_main_until_benchmarks(std::vector<std::string> arguments);

/// Abandons `main` without unwinding its stack, and continues in run_main_until_benchmarks.
[[noreturn]] void leave_main();

}  // namespace benchdock::gbench
