// Indexes results by side and id.
#include "model/result_index.hpp"

namespace benchdock::host {

ResultIndex::ResultIndex(Results const& results) {
  for (auto const& result : results.results) results_[{result.side, result.id}] = &result;
}

/// Where ids are numbered in the order of registration, the side that lacks an instance may have
/// given its id to another. The two are then in different groups.
bool ResultIndex::are_strangers(Comparison const& of) const {
  if (of.ratio || of.baseline != of.candidate) return false;
  auto const* const one = find(of.baseline_side, of.baseline);
  auto const* const other = find(of.candidate_side, of.candidate);
  return one != nullptr && other != nullptr && one->position != other->position;
}

Result const* ResultIndex::baseline(Comparison const& of) const {
  bool const is_lacking = of.verdict != Verdict::removed && are_strangers(of);
  return is_lacking ? nullptr : find(of.baseline_side, of.baseline);
}

Result const* ResultIndex::candidate(Comparison const& of) const {
  bool const is_lacking = of.verdict == Verdict::removed && are_strangers(of);
  return is_lacking ? nullptr : find(of.candidate_side, of.candidate);
}

Result const* ResultIndex::find(std::string_view side, std::string_view id) const {
  auto const found = results_.find({side, id});
  return found == results_.end() ? nullptr : found->second;
}

}  // namespace benchdock::host
