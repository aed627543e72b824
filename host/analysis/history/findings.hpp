// Confirms the steps and slides that a bisection or a history suspects, and records them.
#pragma once

#include <functional>

#include "analysis/history/probes.hpp"

namespace benchdock::host {

/// Two commits, by their indices in the line.
struct CommitPair {
  std::size_t from = 0;
  std::size_t to = 0;

  bool contains(CommitPair const& other) const { return from <= other.from && other.to <= to; }
  auto operator<=>(CommitPair const&) const = default;
};

/// Compares instances between two commits, and returns a probe for each that it can measure.
/// Returns nothing if a commit does not build or load.
using CompareCommits =
    std::function<std::optional<Probes>(CommitPair, std::vector<std::string> const& ids, Attempt)>;

struct Observation {
  CommitPair pair;
  Probe probe;

  bool lies_in(Observation const& outer) const {
    return probe.id == outer.probe.id && outer.pair.contains(pair);
  }
};

/// The findings in one metric. Each is added to the results as soon as it is confirmed.
class MetricFindings {
 public:
  MetricFindings(std::vector<Revision> const& commits, CompareCommits compare, Results& results)
      : commits_(commits), compare_(std::move(compare)), results_(results) {}

  /// Compares two commits that have both worked before. Throws if one no longer does.
  Probes compare(CommitPair pair, std::vector<std::string> const& ids, Attempt attempt) const;

  /// Compares again, with more time, those that are in doubt.
  void settle(CommitPair pair, Probes& probes, Attempt attempt) const;

  /// A suspect was picked for its result, so only fresh rounds can confirm that. If none can be
  /// had, the suspect itself is returned, with a message that says so.
  Probes confirm(CommitPair pair, Probes const& suspects) const;

  /// Returns the probes of the suspects that are steps. The commits between the two could not be
  /// measured, so they share the blame.
  Probes confirm_steps(CommitPair pair, Probes const& suspects);
  void confirm_slide(Observation const& change);

  void withdraw_steps(std::function<bool(Observation const&)> const& test);

  /// It replaces an earlier doubt about the same instance and commits.
  void add_doubt(Observation doubt);

  /// Adds a warning for each doubt that no slide explains.
  void report_doubts();

  std::vector<Observation> const& steps() const { return steps_; }
  std::vector<Observation> const& slides() const { return slides_; }
  std::vector<Observation> const& doubts() const { return doubts_; }

 private:
  std::vector<Revision> const& commits_;
  CompareCommits compare_;
  Results& results_;
  std::vector<Observation> steps_;
  std::vector<Observation> slides_;
  std::vector<Observation> doubts_;
};

}  // namespace benchdock::host
