// The harness for Catch2 executables. Catch2 runs whole test cases, with one number of samples for
// all their benchmarks, and reports only the mean of those.
#include <cmath>

#include "listing.hpp"
#include "report.hpp"

namespace catch2 {
namespace {

/// A program that takes longer than this to start goes on to the next test cases.
constexpr double slow_start_seconds = 0.1;
/// Another benchmark that runs with the same number of samples may take this many times as long as
/// was asked for.
constexpr double max_excess = 4;

Note note_of(bd_benchmark const& benchmark) { return nlohmann::json::parse(benchmark.note); }

std::int64_t samples_for(Note const& note, double seconds) {
  constexpr double min_beside_others = 3;
  auto const own = seconds / std::max(note.sample_seconds, 1e-5);
  auto const bearable = max_excess * seconds / std::max(note.earlier_sample_seconds, 1e-9);
  return std::llround(std::max(1.0, std::min(own, std::max(bearable, min_beside_others))));
}

std::size_t start_run(benchdock::harness::Program program, bd_run const& run) {
  auto const first = note_of(*run.benchmarks[0]);
  if (!first.failure.empty()) throw benchdock::Error(BD_WRONG, first.failure);
  auto const seconds = run.seconds * static_cast<double>(run.repetitions);
  auto const samples = samples_for(first, seconds);
  bool const is_slow = first.has_slow_probe || run.start_seconds > slow_start_seconds;
  auto spec = spec_for(first.test_case);
  std::size_t covered = 1;
  for (auto test_case = first.test_case; covered < run.count; ++covered) {
    auto const next = note_of(*run.benchmarks[covered]);
    auto const wanted = samples_for(next, seconds);
    bool const is_fit = next.failure.empty() && samples <= 2 * wanted && wanted <= 2 * samples;
    if (!is_fit || (next.test_case != test_case && !is_slow)) break;
    if (std::exchange(test_case, next.test_case) != next.test_case)
      spec += "," + spec_for(test_case);
  }
  for (auto const& argument : arguments_for(spec, samples)) program.add_argument(argument);
  return covered;
}

std::int64_t index_in(bd_run const& run, Reported const& benchmark) {
  auto const name = benchmark.full_name();
  for (std::size_t i = 0; i < run.count; ++i) {
    if (run.benchmarks[i]->name == name &&
        note_of(*run.benchmarks[i]).namesakes == benchmark.namesakes)
      return static_cast<std::int64_t>(i);
  }
  return -1;
}

void read_report(benchdock::harness::Program program, bd_run const& run, std::string_view xml) {
  auto const report = parse_report(xml);
  for (auto const& benchmark : report.benchmarks) {
    auto const index = index_in(run, benchmark);
    if (benchmark.samples > 0) program.reach(index);
    if (index < 0) continue;
    if (auto const* const failure = report.failure_near(benchmark)) {
      program.finish(index, BD_WRONG, failure->message);
    } else if (benchmark.error) {
      program.finish(index, BD_ERROR, *benchmark.error);
    } else if (benchmark.mean_ns) {
      // Catch2 has taken the cost of reading the clock off each sample, which the faster probe
      // overstates. It equals the resolution.
      auto const taken_ns = benchmark.resolution_ns / benchmark.iterations;
      program.add_sample(index,
                         {benchmark.samples * benchmark.iterations, *benchmark.mean_ns + taken_ns});
      program.finish(index);
    }
  }
}

}  // namespace
}  // namespace catch2

BENCHDOCK_PLUGIN_NOTE("catch2", BENCHDOCK_VERSION);
// A program that has only tests lacks both.
BENCHDOCK_HARNESS_MARKS(
    "could not measure benchmark, maybe it was optimized away\n"
    "N5Catch9Benchmark6Detail17BenchmarkFunction");

extern "C" bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  return benchdock::harness::enter(
      host, plugin,
      {BD_HARNESS_PROBES_CLOCK | BD_HARNESS_RUNS_OTHERS, catch2::list_benchmarks, catch2::start_run,
       catch2::read_report});
}
