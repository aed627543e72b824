// Presents a Google Benchmark program as a benchdock plugin.
#include <benchdock/plugin.hpp>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "cases.hpp"

// benchdock_add_plugin defines these macros. The defaults let this file compile by itself.
#ifndef BENCHDOCK_GBENCH_NAME
#define BENCHDOCK_GBENCH_NAME "gbench"
#define BENCHDOCK_GBENCH_VERSION "0"
#define BENCHDOCK_GBENCH_ARGUMENTS
#endif

namespace benchdock::gbench {
namespace {

constexpr std::int64_t max_threads = 4096;

void set_option(State& state, char const* name, Value const& value) {
  detail::succeeded(detail::host->set_option(state.raw(), name, &value.raw()));
}

/// Runs about `count` iterations. A benchmark that sets its own Iterations() may depend on that
/// number, so it is called one or more times with exactly that number.
Outcome run_slice(Listed const& benchmark, std::int64_t count) {
  auto const each = benchmark.name.iterations.value_or(count);
  auto const calls = std::max<std::int64_t>(1, count / each);
  Outcome outcome;
  double nanoseconds = 0;
  for (std::int64_t call = 0; call < calls; ++call) {
    outcome = run_benchmark(benchmark, each);
    if (outcome.status != Outcome::Status::ran) break;
    nanoseconds += outcome.nanoseconds;
  }
  outcome.nanoseconds = nanoseconds / static_cast<double>(calls);
  return outcome;
}

void measure(State& state, Listed const& benchmark) {
  set_option(state, "repeats_setup", true);
  set_option(state, "original_name", benchmark.original_name);
  if (benchmark.name.threads > 1) set_option(state, "concurrency", *benchmark.name.threads);
  auto const clock = benchmark.name.is_manual() ? BD_CLOCK_MANUAL : BD_CLOCK_WALL;
  // The worker runtime's clock is used only to tell the loop's time from the set-up's. The time
  // that is reported comes from libbenchmark.
  watch_loop = [raw = state.raw()](bool is_looping) {
    (is_looping ? detail::host->resume_clock : detail::host->pause_clock)(raw);
  };
  while (auto const count = detail::host->next_slice(state.raw())) {
    watch_loop(false);
    auto const outcome = run_slice(benchmark, count);
    if (outcome.status == Outcome::Status::skipped) return state.skip(outcome.message);
    if (outcome.status == Outcome::Status::failed) return detail::raise(BD_ERROR, outcome.message);
    detail::host->report_time(state.raw(), clock, outcome.nanoseconds * static_cast<double>(count),
                              count);
    if (outcome.items) state.set_items(*outcome.items);
    if (outcome.bytes) state.set_bytes(*outcome.bytes);
    for (auto const& [name, value] : outcome.counters) state.set_counter(name, value);
  }
}

void add_case(Plugin& plugin, GatheredCase const& gathered) {
  auto const& first = gathered.benchmarks.front();
  auto& added = plugin.add_case(gathered.name, "From Google Benchmark: " + first.original_name,
                                [gathered](State& state) {
                                  Point point;
                                  for (auto const& name : gathered.parameters)
                                    point.push_back(state.get<std::int64_t>(name));
                                  measure(state, benchmark_at(gathered, point));
                                });
  for (std::size_t i = 0; i < gathered.parameters.size(); ++i) {
    Point values;
    for (auto const& point : gathered.points) {
      if (std::find(values.begin(), values.end(), point[i]) == values.end())
        values.push_back(point[i]);
    }
    added.param(gathered.parameters[i], values);
    if (i == first.name.arguments.size()) added.bounds(1, max_threads);
  }
  for (std::size_t i = 0; i < gathered.points.size(); ++i)
    added.point(gathered.points[i], gathered.benchmarks[i].original_name);
}

/// Returns the argv for `main`: the plugin's name, then the words of the environment variable
/// BENCHDOCK_MAIN_ARGUMENTS if it is set, or else the MAIN_ARGUMENTS given to CMake.
std::vector<std::string> main_arguments() {
  std::vector<std::string> arguments{BENCHDOCK_GBENCH_NAME, BENCHDOCK_GBENCH_ARGUMENTS};
  if (auto const* const given = std::getenv("BENCHDOCK_MAIN_ARGUMENTS")) {
    arguments.resize(1);
    std::istringstream words(given);
    for (std::string word; words >> std::quoted(word);) arguments.push_back(word);
  }
  return arguments;
}

void declare(Plugin& plugin) {
  if (!hooks_work()) {
    return detail::raise(BD_ERROR,
                         "the linker did not let the bridge intercept libbenchmark's functions; "
                         "link a libbenchmark that was built without link-time optimisation");
  }
  if (int const code = run_main_until_benchmarks(main_arguments()); code != 0) {
    return detail::raise(BD_ERROR, "its main returned " + std::to_string(code) +
                                       " before it ran any benchmark; give it arguments with "
                                       "MAIN_ARGUMENTS or BENCHDOCK_MAIN_ARGUMENTS");
  }
  if (families().empty()) return detail::raise(BD_ERROR, "it registers no benchmark");
  plugin.set_doc("The benchmarks of a Google Benchmark program");
  for (auto const& gathered : detail::gather_cases(list_benchmarks())) add_case(plugin, gathered);
}

}  // namespace
}  // namespace benchdock::gbench

BENCHDOCK_PLUGIN(BENCHDOCK_GBENCH_NAME, BENCHDOCK_GBENCH_VERSION, plugin) {
  benchdock::gbench::declare(plugin);
}
