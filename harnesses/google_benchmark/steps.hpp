// The steps of the harness for Google Benchmark, release 1.5 and later.
#pragma once

#include <benchdock/harness.hpp>
#include <nlohmann/json.hpp>

namespace google_benchmark {

enum class Known { unknown, no, yes };

/// What listing finds out about a benchmark, and keeps in its note.
struct Note {
  int namesakes = 0;          // how many earlier benchmarks have the same name
  bool has_suffixes = false;  // --benchmark_min_time takes 1s or 1x, as it does from 1.8 on
  bool has_dry_run = false;   // a flag that came in 1.9.1
  bool takes_flags = true;  // otherwise its main refuses them, and only variables reach the library

  /// Whether the library is of release 1.9.0 or later, and of 1.9.5 or later, by its symbols.
  Known is_from_1_9_0 = Known::unknown;
  Known is_from_1_9_5 = Known::unknown;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, namesakes, has_suffixes, has_dry_run, takes_flags,
                                   is_from_1_9_0, is_from_1_9_5)

/// Gives the library one of its options, such as "min_time", as a variable. That also reaches it
/// when `main` passes no arguments on. Returns the flag for it, which wins over the user's own.
std::string set_option(benchdock::harness::Program program, std::string const& name,
                       std::string const& value);

inline Note note_of(bd_benchmark const& benchmark) { return nlohmann::json::parse(benchmark.note); }

void list_benchmarks(benchdock::harness::Program program);
void read_report(benchdock::harness::Program program, bd_run const& run, std::string_view report);

}  // namespace google_benchmark
