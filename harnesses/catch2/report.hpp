// Reads the XML that a Catch2 program, of release 2.13 or 3, has written so far.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace catch2 {

/// A test case's name, and then those of the sections that are open in it.
using Place = std::vector<std::string>;

/// What the report tells of one BENCHMARK.
struct Reported {
  Place place;
  std::string name;
  int namesakes = 0;      // how many earlier ones have the same place and name, as with GENERATE
  double samples = 0;     // 0 until the sampling starts
  double iterations = 0;  // in each sample
  double sample_ns = 0;   // an estimate
  double resolution_ns = 0;
  std::optional<double> mean_ns;
  std::optional<std::string> error;

  std::string full_name() const;
};

struct FailedAssertion {
  Place place;
  std::string message;

  /// Returns whether it is in the benchmark's own section, or in one around or within that.
  bool is_near(Reported const& benchmark) const;
};

struct Report {
  std::vector<std::string> test_cases;  // those that have started
  std::vector<Reported> benchmarks;
  std::vector<FailedAssertion> failures;
  bool has_fatal_error = false;  // the program got a signal
  bool is_complete = false;

  FailedAssertion const* failure_near(Reported const& benchmark) const;
};

Report parse_report(std::string_view xml);

}  // namespace catch2
