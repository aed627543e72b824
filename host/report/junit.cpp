// Writes JUnit XML for the test view of a CI service. A test case fails here exactly when it makes
// the run fail.
#include <fmt/format.h>

#include <map>

#include "analysis/gate/outcome.hpp"
#include "report/closing_line.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/metric_text.hpp"
#include "report/outcomes.hpp"
#include "report/reach_text.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string xml_text(std::string_view text) {
  static std::map<char, char const*> const entities{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\n', "&#10;"}};
  std::string escaped;
  for (char const c : printable_lines(text)) {
    auto const entity = entities.find(c);
    escaped += entity != entities.end() ? entity->second : std::string_view(&c, 1);
  }
  return escaped;
}

struct TestCase {
  std::string name;
  std::string class_name;
  double seconds = 0;
  std::string element;  // failure, error or skipped; empty if it passed
  std::string type;
  std::vector<std::string> reasons;
  std::vector<std::string> output;
};

void add_failure(TestCase& test, std::string const& type, std::string const& reason) {
  if (test.element.empty() || test.element == "skipped") {
    test.element = "failure";
    test.type = type;
  }
  test.reasons.push_back(reason);
}

void describe_result(TestCase& test, Results const& run, Result const& result) {
  test.seconds = result.wall_seconds;
  test.output = fault_lines(result);
  if (result.time_ns) test.output.push_back("time: " + format_result_time(&result));
  for (auto const& [name, value] : shown_metrics(result))
    test.output.push_back(name + ": " + format_metric(value));
  for (auto const& warning : result.warnings) test.output.push_back("warning: " + warning);
  if (result.status != Status::ok) {
    test.element = !fails_the_run(run, result)      ? "skipped"
                   : result.status == Status::wrong ? "failure"
                                                    : "error";
    test.type = name_of(result.status);
    test.reasons = {format_status(result)};
  }
  for (auto const& expectation : result.expectations) {
    if (!expectation.met) {
      add_failure(test, expectation.name,
                  "missed " + expectation.name + ": " + expectation.message);
    }
  }
}

TestCase test_case(Results const& run, Outcome const& outcome) {
  auto const& result = *outcome.result;
  TestCase test{full_name(result.id, outcome.side()), result.case_name};
  if (!outcome.is_absent) describe_result(test, run, result);
  if (auto const* const comparison = outcome.comparison) {
    auto const verdict = format_full_verdict(*comparison);
    test.output.push_back("against " + full_name(comparison->baseline, comparison->baseline_side) +
                          ": " + verdict);
    std::vector<std::string> reasons;
    for (auto const& line : metric_lines(*comparison)) {
      test.output.push_back(as_text(line));
      if (line.verdict && line.verdict != Verdict::same) reasons.push_back(as_text(line));
    }
    reasons.push_back(reasons.empty() ? verdict : "time: " + verdict);
    if (!comparison->accepted.empty()) test.output.push_back("accepted: " + comparison->accepted);
    if (outcome.gate != GateOutcome::passed)
      add_failure(
          test,
          outcome.gate == GateOutcome::failed ? name_of(comparison->worst_verdict()) : "undecided",
          join(reasons, "; "));
  }
  return test;
}

std::string test_element(TestCase const& test) {
  auto text = fmt::format("    <testcase name=\"{}\" classname=\"{}\" time=\"{:.3f}\">\n",
                          xml_text(test.name), xml_text(test.class_name), test.seconds);
  auto const message = xml_text(join(test.reasons, "; "));
  auto const output = xml_text(join(test.output, "\n"));
  if (test.element == "skipped") {
    text += fmt::format("      <skipped message=\"{}\"/>\n", message);
  } else if (!test.element.empty()) {
    text += fmt::format("      <{0} message=\"{1}\" type=\"{2}\">{1}&#10;{3}</{0}>\n", test.element,
                        message, xml_text(test.type), output);
  }
  if (!output.empty()) text += "      <system-out>" + output + "</system-out>\n";
  return text + "    </testcase>\n";
}

struct Tally {
  std::map<std::string, std::size_t> elements;
  std::size_t tests = 0;
  double seconds = 0;

  void add(TestCase const& test) {
    ++elements[test.element];
    ++tests;
    seconds += test.seconds;
  }

  /// Leaves out `skipped`, which Jenkins's schema does not allow on <testsuites>.
  std::string attributes() {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests,
                       elements["failure"], elements["error"], seconds);
  }
};

std::vector<TestCase> test_cases(Results const& run) {
  std::vector<TestCase> tests;
  for (auto const& outcome : outcomes_of(run)) tests.push_back(test_case(run, outcome));
  if (auto const line = not_benchmarked_line(run); !line.empty())
    tests.push_back({"every changed function is run", "benchdock", 0, "skipped", "", {line}});
  if (!run.complete) {
    tests.push_back({"the run is complete",
                     "benchdock",
                     0,
                     "error",
                     "incomplete",
                     {closing_line(run)},
                     run.warnings});
  }
  if (auto const reason = nothing_compared(run))
    tests.push_back(
        {"something is compared", "benchdock", 0, "error", "nothing_compared", {*reason}});
  return tests;
}

std::string gate_properties(Results const& run) {
  if (!run.gate || !run.gate->outcome) return "";
  Named<std::string> properties{{"gate", name_of(*run.gate->outcome)},
                                {"gate.summary", gate_line(run)}};
  for (auto const& remark : gate_remarks(*run.gate)) properties.emplace_back("gate.note", remark);
  for (auto const& trailer : run.gate->trailers) properties.emplace_back("gate.trailer", trailer);
  std::string text = "    <properties>\n";
  for (auto const& [name, value] : properties)
    text += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, xml_text(value));
  return text + "    </properties>\n";
}

}  // namespace

std::string render_junit(std::span<Results const> runs) {
  std::string suites;
  Tally total;
  for (auto const& run : runs) {
    auto elements = gate_properties(run);
    Tally tally;
    for (auto const& test : test_cases(run)) {
      elements += test_element(test);
      tally.add(test);
      total.add(test);
    }
    suites += fmt::format(
        "  <testsuite name=\"benchdock {}\" {} skipped=\"{}\" timestamp=\"{}\" "
        "hostname=\"{}\">\n{}  "
        "</testsuite>\n",
        name_of(run.mode), tally.attributes(), tally.elements["skipped"],
        xml_text(run.context.date), xml_text(run.context.host), elements);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
      total.attributes(), suites);
}

}  // namespace benchdock::host
