// The parts of the results that tell of revisions, and of the changes along a line of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/change.hpp"
#include "model/metric.hpp"
#include "model/profile.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// Returns the first characters of a commit's id, as people quote them.
inline std::string short_commit(std::string const& commit) { return commit.substr(0, 9); }

/// A side that was built from a commit, or from the working tree on top of that commit.
struct Revision {
  std::string label;
  std::string commit;
  std::string subject;
  std::string date;  // the committer's, in ISO 8601
  bool uncommitted = false;
  bool no_benchmarks = false;  // its build made no plugin or program, and there are no commands
  std::string source_digest;   // of all its files, with the overlay
};

/// A commit at which an instance changed in some metric, or began to fail.
struct Step {
  std::string id;
  std::string commit;
  std::string subject;
  std::optional<Interval> ratio;
  Verdict verdict = Verdict::slower;
  /// All the suspects, oldest first, if the commits before `commit` could not be measured.
  std::vector<std::string> commits;
  std::string message;
  std::optional<std::vector<Cause>> causes;
  std::vector<Change> reached_by;
  std::string metric = time_name;
  MetricPair values;     // empty for time
  std::string accepted;  // the reason that a trailer gave for it
};

/// A change over a range of commits, of which no single one is past the threshold.
struct Slide {
  std::string id;
  std::string from;
  std::string to;
  std::int64_t commits = 0;
  Interval ratio;
  Verdict verdict = Verdict::slower;
  std::string metric = time_name;
  std::string message;
};

/// What a comparison is for. One that ends `unsure` may be repeated with more time.
enum class Attempt { search, longer_search, confirmation, longer_confirmation };
constexpr auto names(Attempt /*tag*/) {
  return std::array{"search", "longer_search", "confirmation", "longer_confirmation"};
}

/// What an instance does at one commit. `absent` includes skipped.
enum class Health { ok, absent, wrong, broken };
constexpr auto names(Health /*tag*/) { return std::array{"ok", "absent", "wrong", "broken"}; }

/// One comparison of one metric of an instance between two commits.
struct Probe {
  std::string id;
  std::string from;
  std::string to;
  Attempt attempt = Attempt::search;
  Health before = Health::absent;
  Health after = Health::absent;
  std::optional<Interval> ratio;
  Verdict verdict = Verdict::unsure;
  double threshold = 0;
  std::string message;
  std::optional<std::vector<Cause>> causes;
  std::vector<Change> reached_by;
  std::string metric = time_name;
  MetricPair values;  // empty for time
  Better better = Better::lower;
  std::string was;  // the instance's id at `from`, if that differs
  std::string accepted;
};

/// All that a bisection has measured. A resumed search takes its answers from here.
struct Bisection {
  std::int64_t commits = 0;          // after the old revision, up to the new one
  std::vector<std::string> skipped;  // the commits that did not build or load
  std::vector<Probe> probes;
};

struct CurvePoint {
  std::string commit;
  Interval ratio;  // against the first point of its curve
};

/// How one metric of an instance has moved, over commits that links join.
struct Curve {
  std::string id;
  std::string metric = time_name;
  std::vector<CurvePoint> points;
};

/// The commits of a history, and how much of them its links cover.
struct Timeline {
  std::vector<Revision> commits;     // the oldest first
  std::vector<std::string> skipped;  // those that did not build, or have no benchmarks
  std::int64_t gaps = 0;             // the commits that no link joins to the one before
  Named<std::int64_t> processors;    // the number of links that each has measured
};

}  // namespace benchdock::host
