// A harness for a made-up library. Its programs print their benchmarks' names for --names, and for
// `--run NAME FILE` write "ready" and then a line with the iterations and the nanoseconds of each.
#include <benchdock/harness.hpp>
#include <sstream>

namespace {

using benchdock::harness::Program;

void list(Program program) {
  std::istringstream names(program.capture({"--names"}).output);
  for (std::string name; names >> name;)
    program.add_benchmark({.name = name, .case_name = name, .flags = BD_BENCHMARK_WHOLE_TURNS});
}

std::size_t start(Program program, bd_run const& run) {
  for (char const* const word : {"--run", run.benchmarks[0]->name, BD_REPORT_FILE})
    program.add_argument(word);
  return 1;
}

void read(Program program, bd_run const& /*run*/, std::string_view report) {
  std::istringstream words{std::string(report)};
  std::string ready;
  if (words >> ready) program.reach(0);
  if (benchdock::harness::Sample sample; words >> sample.iterations >> sample.time_ns) {
    program.add_sample(0, sample);
    program.finish(0);
  }
}

}  // namespace

BENCHDOCK_PLUGIN_NOTE("harness", "1");
BENCHDOCK_HARNESS_MARKS("the library of the promises, release");

extern "C" bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  return benchdock::harness::enter(host, plugin, {0, list, start, read});
}
