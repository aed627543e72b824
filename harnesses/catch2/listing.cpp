// After a crash or a hang the program is started again, without the test cases that it has run.
#include "listing.hpp"

#include <cstdio>
#include <set>

#include "report.hpp"

namespace catch2 {
namespace {

/// A hidden test case may be one that should not run unasked, so only those with these tags do.
constexpr char const* wanted_tests[] = {"~[.]",    "[!benchmark]", "[benchmark]",
                                        "[bench]", "[perf]",       "[performance]"};

std::string spec_without(std::vector<std::string> const& test_cases) {
  std::string spec;
  for (char const* const wanted : wanted_tests) {
    spec += (spec.empty() ? "" : ",") + std::string(wanted);
    for (auto const& name : test_cases) spec += "~" + spec_for(name);
  }
  return spec;
}

/// Parts are joined by dots, as a Google Benchmark fixture's are.
std::string case_name_of(std::string name) {
  for (auto& c : name) {
    bool const is_fit = c > ' ' && c < 127 && c != '@' && c != '*';
    c = c == '/' ? '.' : is_fit ? c : '_';
  }
  return name;
}

/// A failure may have come before a benchmark, which is then missing. So the failure gets a
/// benchmark that stands in for it.
void add_stand_ins(Report& report) {
  for (auto const& failure : report.failures) {
    if (std::ranges::none_of(report.benchmarks,
                             [&](auto const& of) { return failure.is_near(of); }))
      report.benchmarks.push_back({.place = failure.place, .name = "failure"});
  }
}

/// A program that fails although none of its tests has, as when its main checks the answers at the
/// end, makes all its benchmarks wrong.
void add_failure_of_main(Report& report, std::string const& failure) {
  if (failure.empty() || !report.is_complete || report.has_fatal_error ||
      !report.failures.empty() || report.benchmarks.empty() ||
      std::ranges::any_of(report.benchmarks,
                          [](Reported const& of) { return of.error.has_value(); }))
    return;
  report.failures.push_back({{}, "after its last test case, " + failure});
}

/// A benchmark that was running fails by itself, when it is measured.
bool ended_in_benchmark(Report const& report) {
  if (report.benchmarks.empty()) return false;
  auto const& last = report.benchmarks.back();
  return last.place.at(0) == report.test_cases.back() && !last.mean_ns && !last.error;
}

void add_benchmarks(benchdock::harness::Program program, Report const& report,
                    std::set<std::string>& case_names) {
  Note note;
  for (auto const& benchmark : report.benchmarks) {
    bool const shares_test = note.test_case == benchmark.place.at(0);
    auto const* const failure = report.failure_near(benchmark);
    note = {benchmark.place.at(0),
            benchmark.namesakes,
            benchmark.sample_ns / 1e9,
            shares_test ? std::max(note.sample_seconds, note.earlier_sample_seconds) : 0,
            benchmark.resolution_ns < 500,
            failure != nullptr ? failure->message : ""};
    auto const wanted = case_name_of(benchmark.full_name());
    auto name = wanted;
    for (int copy = 2; !case_names.insert(name).second; ++copy)
      name = wanted + "_" + std::to_string(copy);
    program.add_benchmark(
        {.name = benchmark.full_name(), .case_name = name, .note = nlohmann::json(note).dump()});
  }
}

}  // namespace

std::string spec_for(std::string const& test_case) {
  std::string spec = "\"";
  for (char const c : test_case) {
    if (std::string_view("\\\",[]~").find(c) != std::string_view::npos) spec += '\\';
    spec += c;
  }
  return spec + "\"";
}

std::vector<std::string> arguments_for(std::string const& spec, std::int64_t samples) {
  return {spec,
          "--reporter",
          "xml",
          "--out",
          BD_REPORT_FILE,
          "--order",
          "decl",
          "--rng-seed",
          "1",
          "--benchmark-no-analysis",
          "--benchmark-warmup-time",
          "0",
          "--benchmark-samples",
          std::to_string(samples)};
}

void list_benchmarks(benchdock::harness::Program program) {
  std::vector<std::string> done;
  std::set<std::string> case_names;
  while (true) {
    auto const captured = program.capture(arguments_for(spec_without(done), 1));
    auto report = parse_report(captured.report);
    if (report.test_cases.empty() && !report.is_complete && done.empty())
      throw benchdock::Error(BD_ERROR,
                             captured.failure.empty() ? "it wrote no report" : captured.failure);
    if (report.test_cases.empty() || std::ranges::count(done, report.test_cases.front()) > 0)
      return;
    bool const ended_early = !report.is_complete || report.has_fatal_error;
    if (ended_early && !ended_in_benchmark(report))
      report.failures.push_back(
          {{report.test_cases.back()}, "its test case ended early: " + captured.failure});
    add_failure_of_main(report, captured.failure);
    add_stand_ins(report);
    add_benchmarks(program, report, case_names);
    if (!ended_early) return;
    std::fprintf(stderr,
                 "the test case \"%s\" ended early, so its later benchmarks are left out: %s\n",
                 report.test_cases.back().c_str(), captured.failure.c_str());
    done.insert(done.end(), report.test_cases.begin(), report.test_cases.end());
  }
}

}  // namespace catch2
