// Words revisions, steps and slides, so that every format tells them alike. The text is not
// escaped.
#pragma once

#include "model/results.hpp"
#include "report/explanations.hpp"

namespace benchdock::host {

/// Returns text such as "1a2b3c4d5 2025-01-31 Mend the parser".
std::string format_revision(Revision const& revision);

/// One step or slide.
struct Finding {
  std::string id;
  Verdict verdict = Verdict::slower;
  std::string change;  // such as "1.15x slower [1.14, 1.16]"
  std::string commit;  // such as "1a2b3c4d5 Mend the parser", or a range
  std::string note;    // may be empty
  std::vector<FunctionLine> causes;
  std::string metric;
  std::string last_commit;  // its whole id
};

std::vector<Finding> findings_of(Results const& results);

/// How far a curve has come at its last commit.
struct Movement {
  std::string name;    // the id, with the metric unless that is time
  std::string change;  // such as "1.15x [1.14, 1.16]"
  std::string range;   // such as "1a2b3c4d5..6e7f8a9b0"
};

Movement movement_of(Curve const& curve);

/// Returns the movements of the curves whose last band leaves out 1, the largest first.
std::vector<Movement> movements_of(Results const& results);

/// Returns a line such as "2 steps in 64 commits; 1 commit skipped". The results must follow
/// commits.
std::string findings_summary(Results const& results);

/// Returns a line such as "40 links, measured on A (30), B (10)".
std::string links_summary(Timeline const& timeline);

}  // namespace benchdock::host
