// The steps of the harness for Google Benchmark, release 1.5 and later.
#pragma once

#include <benchdock/harness.hpp>
#include <nlohmann/json.hpp>

namespace google_benchmark {

/// What listing finds out about a benchmark, and keeps in its note.
struct Note {
  int namesakes = 0;          // how many earlier benchmarks have the same name
  bool has_suffixes = false;  // --benchmark_min_time takes 1s or 1x, as it does from 1.8 on
  bool has_dry_run = false;   // a flag that came in 1.9.1
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, namesakes, has_suffixes, has_dry_run)

inline Note note_of(bd_benchmark const& benchmark) { return nlohmann::json::parse(benchmark.note); }

void list_benchmarks(benchdock::harness::Program program);
void read_report(benchdock::harness::Program program, bd_run const& run, std::string_view report);

}  // namespace google_benchmark
