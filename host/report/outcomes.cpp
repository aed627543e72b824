// Joins results and comparisons.
#include "report/outcomes.hpp"

#include "analysis/gate/objections.hpp"

namespace benchdock::host {

std::vector<Outcome> outcomes_of(Results const& run) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(run.results.size());
  for (auto const& result : run.results) outcomes.push_back({&result, nullptr});
  Objections const objections(run);
  auto const& index = objections.index();
  for (auto const& comparison : run.comparisons) {
    auto standing = objections.to(comparison);
    std::erase_if(standing, [](Objection const& one) { return one.accepted_by != nullptr; });
    auto const gate = std::ranges::any_of(standing, &Objection::fails) ? GateOutcome::failed
                      : standing.empty()                               ? GateOutcome::passed
                                                                       : GateOutcome::undecided;
    if (auto const* const candidate = index.candidate(comparison)) {
      outcomes[candidate - run.results.data()] = {candidate, &comparison, false, gate};
    } else if (auto const* const baseline = index.baseline(comparison)) {
      outcomes.push_back({baseline, &comparison, true, gate});
    }
  }
  return outcomes;
}

}  // namespace benchdock::host
