// The line names the thresholds of time. Those of other metrics are in the reasons.
#include "report/gate_text.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/gate/objections.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string thresholds_text(std::vector<Comparison> const& comparisons) {
  std::set<double> all;
  for (auto const& comparison : comparisons) all.insert(comparison.threshold);
  if (all.empty()) return "";
  if (all.size() == 1) return ", at a threshold of " + percent_text(*all.begin());
  return fmt::format(", at thresholds from {} to {}", percent_text(*all.begin()),
                     percent_text(*all.rbegin()));
}

}  // namespace

Gate const* concluded_gate(Results const& run) {
  return run.gate && run.gate->outcome ? &*run.gate : nullptr;
}

std::string gate_line(Results const& run) {
  if (!run.gate || !run.gate->outcome) return "";
  auto const outcome = *run.gate->outcome;
  auto line = fmt::format("The gate {}{}", outcome == GateOutcome::undecided ? "is " : "",
                          name_of(outcome));
  if (run.shard && run.shard->count > 1)
    line += fmt::format(" in shard {}/{}", run.shard->index, run.shard->count);
  if (run.mode == Mode::compare) line += thresholds_text(run.comparisons);
  if (auto const accepted = std::ranges::count_if(
          run.comparisons, [](Comparison const& of) { return !of.accepted.empty(); }))
    line += "; " + count_of(accepted, "change") + " accepted";
  return run.gate->loosened.empty() ? line : line + "; this change loosens its rules";
}

std::vector<std::string> gate_remarks(Gate const& gate) {
  std::vector<std::string> remarks;
  remarks.reserve(gate.loosened.size() + gate.notes.size());
  for (auto const& way : gate.loosened) remarks.push_back("loosened: " + way);
  remarks.insert(remarks.end(), gate.notes.begin(), gate.notes.end());
  return remarks;
}

std::vector<std::string> gate_marks(Results const& run, ResultIndex const& index,
                                    Comparison const& comparison) {
  std::vector<std::string> marks;
  auto const* const result = index.either(comparison);
  if (concluded_gate(run) == nullptr || run.mode != Mode::compare || result == nullptr)
    return marks;
  if (comparison.baseline != comparison.candidate) marks.push_back("was " + comparison.baseline);
  if (!comparison.accepted.empty()) marks.push_back("accepted: " + comparison.accepted);
  if (is_advisory(*result) && comparison.worst_verdict() < Verdict::unsure)
    marks.emplace_back("advisory, so it does not fail the gate");
  return marks;
}

}  // namespace benchdock::host
