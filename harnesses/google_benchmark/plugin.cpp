// The harness for Google Benchmark executables: how to recognise one, and how to start a run.
#include <gbench_name.hpp>

#include "steps.hpp"

namespace google_benchmark {
namespace {

/// A program that takes longer than this to start goes on to the next benchmarks.
constexpr double slow_start_seconds = 0.1;
/// The library aims this many times as high as the least time that it is given.
constexpr double overshoot = 1.4;

std::string min_time_of(bd_run const& run) {
  if (run.iterations > 0) return std::to_string(run.iterations) + "x";
  auto const seconds = nlohmann::json(std::max(run.seconds / overshoot, 1e-12)).dump();
  return note_of(*run.benchmarks[0]).has_suffixes ? seconds + "s" : seconds;
}

std::size_t start_run(benchdock::harness::Program program, bd_run const& run) {
  bool const goes_on = run.start_seconds > slow_start_seconds && run.iterations == 0;
  auto const covered = goes_on ? run.count : 1;
  std::string names;
  for (std::size_t i = 0; i < covered; ++i)
    names += (i > 0 ? "|" : "") + benchdock::detail::gbench_pattern(run.benchmarks[i]->name);
  for (auto const& [name, value] : std::initializer_list<std::pair<char const*, std::string>>{
           {"filter", "^(" + names + ")$"},
           {"min_time", min_time_of(run)},
           {"repetitions", std::to_string(run.repetitions)},
           {"report_aggregates_only", "false"},
           {"out_format", "json"},
           {"out", BD_REPORT_FILE}}) {
    auto const flag = set_option(program, name, value);
    if (note_of(*run.benchmarks[0]).takes_flags) program.add_argument(flag);
  }
  // Older releases refuse these as flags, but ignore the variables.
  for (char const* const name : {"enable_random_interleaving", "dry_run", "list_tests"})
    set_option(program, name, "false");
  return covered;
}

}  // namespace

std::string set_option(benchdock::harness::Program program, std::string const& name,
                       std::string const& value) {
  auto variable = "benchmark_" + name;
  for (auto& c : variable) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  program.set_variable(variable.c_str(), value.c_str());
  return "--benchmark_" + name + "=" + value;
}

}  // namespace google_benchmark

BENCHDOCK_PLUGIN_NOTE("google_benchmark", BENCHDOCK_VERSION);
// The first is in the library's help text, and the others show that it is linked as a shared one.
BENCHDOCK_HARNESS_MARKS(
    "[--benchmark_list_tests={true|false}]\n"
    "_ZN9benchmark22RunSpecifiedBenchmarks\n"
    "libbenchmark_main.so");

extern "C" bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  using namespace google_benchmark;
  return benchdock::harness::enter(
      host, plugin, {BD_HARNESS_READS_CPU_CLOCK, list_benchmarks, start_run, read_report});
}
