// Finds what the gate holds against a comparison, and whether somebody has accepted it.
#pragma once

#include "model/acceptance.hpp"
#include "model/result_index.hpp"

namespace benchdock::host {

/// Returns whether the verdict is in the `fail_on` that the result was measured with.
bool fails_on(Result const& result, Verdict verdict);

/// Returns whether no verdict on the result can fail the gate.
bool is_advisory(Result const& result);

/// An acceptance of the run, as it was written and as it was read.
struct Claim {
  WrittenAcceptance const* written;
  std::optional<Acceptance> acceptance;
  std::string mistake;  // set if there is no acceptance
};

/// One metric of one comparison that keeps the gate from passing, unless it is accepted.
struct Objection {
  std::string metric;
  MetricComparison found;
  bool fails = false;                // otherwise it leaves the gate undecided
  std::vector<Claim const*> claims;  // those that name this instance and this metric
  Claim const* accepted_by = nullptr;

  /// Returns how many times as bad as the baseline the candidate is, if there is a ratio.
  std::optional<Interval> loss() const;
};

/// The results must outlive it.
class Objections {
 public:
  explicit Objections(Results const& results);

  /// There are none outside `compare`. A `failed` verdict is left to fails_the_run.
  std::vector<Objection> to(Comparison const& comparison) const;

  /// Returns whether the claim names the comparison's instance, by its name on either side.
  bool names(Claim const& claim, Comparison const& comparison) const;

  std::vector<Claim> const& claims() const { return claims_; }
  ResultIndex const& index() const { return index_; }

 private:
  bool compares_;
  ResultIndex index_;
  std::vector<Claim> claims_;
};

}  // namespace benchdock::host
