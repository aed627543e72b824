// Joins results and comparisons.
#include "report/outcomes.hpp"

#include "analysis/summary.hpp"

namespace benchdock::host {

std::vector<Outcome> outcomes_of(Results const& run) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(run.results.size());
  for (auto const& result : run.results) outcomes.push_back({&result, nullptr});
  ResultIndex const index(run);
  for (auto const& comparison : run.comparisons) {
    bool const fails = fails_the_gate(run, index, comparison);
    if (auto const* const candidate = index.candidate(comparison)) {
      outcomes[candidate - run.results.data()] = {candidate, &comparison, false, fails};
    } else if (auto const* const baseline = index.baseline(comparison)) {
      outcomes.push_back({baseline, &comparison, true, fails});
    }
  }
  return outcomes;
}

}  // namespace benchdock::host
