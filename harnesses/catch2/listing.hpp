// Finds the benchmarks of a Catch2 program, and words the arguments that run its test cases.
#pragma once

#include <benchdock/harness.hpp>
#include <nlohmann/json.hpp>

namespace catch2 {

/// What listing finds out about a benchmark, and keeps in its note.
struct Note {
  std::string test_case;
  int namesakes = 0;
  double sample_seconds = 0;
  double earlier_sample_seconds = 0;  // the longest among those before it in its test case
  bool has_slow_probe = false;        // probing the clock took its usual two seconds
  std::string failure;                // an assertion that failed in its test case
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, test_case, namesakes, sample_seconds,
                                   earlier_sample_seconds, has_slow_probe, failure)

/// Returns the part of a test spec that matches exactly this test case.
std::string spec_for(std::string const& test_case);

std::vector<std::string> arguments_for(std::string const& spec, std::int64_t samples);

/// Catch2 cannot list benchmarks, so this runs the test cases, with one sample for each benchmark.
void list_benchmarks(benchdock::harness::Program program);

}  // namespace catch2
